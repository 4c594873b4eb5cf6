import contextlib
import os

import django
from django.core.management import execute_from_command_line
from django.utils.module_loading import import_string


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "betfrika.settings")
    execute_from_command_line()


def call_in_django(function: str, *arguments: object) -> None:
    """Where a spawned process begins: no model can be imported until Django is set up."""
    django.setup()
    with contextlib.suppress(KeyboardInterrupt):
        import_string(function)(*arguments)
