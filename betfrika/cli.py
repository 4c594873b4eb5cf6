import contextlib
import os
import pickle
import signal

import django
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "betfrika.settings")
    execute_from_command_line()


def call_in_django(pickled: bytes) -> None:
    """Where a spawned process begins. The call comes pickled, as no model can be imported until Django is set up."""
    with contextlib.suppress(KeyboardInterrupt):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        django.setup()
        pickle.loads(pickled)()
