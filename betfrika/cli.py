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

    def stop(*args: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second one would cut the clean-up short
        raise SystemExit

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which then stops us
    signal.signal(signal.SIGTERM, stop)
    django.setup()
    pickle.loads(pickled)()
