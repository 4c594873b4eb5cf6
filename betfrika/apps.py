from django.apps import AppConfig
from django.db.backends.signals import connection_created

from betfrika.lib import disk, tuning


class BetfrikaConfig(AppConfig):
    name = "betfrika"

    def ready(self) -> None:
        from betfrika import checks  # noqa: F401

        tuning.tune()
        disk.give_up_spare_if_needed()
        connection_created.connect(disk.watch)
