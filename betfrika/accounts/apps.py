from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate


class AccountsConfig(AppConfig):
    name = "betfrika.accounts"

    def ready(self) -> None:
        from betfrika.accounts import groups

        post_migrate.connect(groups.bring_up_to_date, sender=apps.get_app_config("auth"))
