"""Whether there is room left to store more."""

import shutil

from django.conf import settings

# Work that only adds data stops this early, so that staff can still log in and erasures can still be written.
RESERVE = 200 * 2**20


def is_full() -> bool:
    """Whether the data folder's disk is full, or nearly."""
    return shutil.disk_usage(settings.DATA_DIR).free < RESERVE
