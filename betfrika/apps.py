from django.apps import AppConfig


class BetfrikaConfig(AppConfig):
    name = "betfrika"

    def ready(self) -> None:
        from betfrika import checks  # noqa: F401
