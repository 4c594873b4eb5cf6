"""Who has answered us and who has not, as conditions on organizations.

A stage or an interest counts like a timeline entry, since an imported list may say no more than that.
"""

from django.db.models import Q

from organizations.models import Event, Organization
from organizations.models.message import Message

Stage = Organization.Stage


def answered() -> Q:
    """With a yes or a no, at any time."""
    by_stage = Q(stage__in=[*Organization.WORKING_WITH_US, Stage.DECLINED])
    return by_stage | ~Q(offers=[]) | Q(pk__in=Event.objects.answers().values("organization"))


def not_answered() -> Q:
    """Though we approached them. One whose message waits for a decision is not silent."""
    return _approached() & ~answered() & ~Q(pk__in=Message.objects.from_them().values("organization"))


def not_approached() -> Q:
    return ~_approached() & ~answered()


def _approached() -> Q:
    return Q(stage=Stage.CONTACTED) | Q(pk__in=Event.objects.approaches().values("organization"))
