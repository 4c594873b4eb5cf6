from django.apps import AppConfig, apps
from django.contrib.auth.signals import user_logged_in
from django.db.models.signals import post_migrate


class AccountsConfig(AppConfig):
    name = "betfrika.accounts"

    def ready(self) -> None:
        from betfrika.accounts import first_password, groups, handover_mail

        post_migrate.connect(groups.bring_up_to_date, sender=apps.get_app_config("auth"))
        user_logged_in.connect(first_password.note_at_login)
        user_logged_in.connect(handover_mail.note_language)
