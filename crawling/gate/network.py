"""Telling a site that is down from our own network being down."""

import socket
import time

from django.conf import settings

from betfrika import policy
from organizations.values.websites import host_of

RECENT_SECONDS = 5
_last_answer = float("-inf")


def note_answer() -> None:
    global _last_answer
    _last_answer = time.monotonic()


def is_down() -> bool:
    """Asked when a site gave no answer. With a proxy, the transport has already told by reaching it or not."""
    if settings.CRAWLER_PROXY or time.monotonic() - _last_answer < RECENT_SECONDS:
        return False
    try:
        # Our own server, so that nobody else is bothered.
        socket.create_connection((host_of(policy.BOT_PAGE), 443), RECENT_SECONDS).close()
    except ConnectionRefusedError:
        pass
    except OSError:
        return True
    note_answer()
    return False
