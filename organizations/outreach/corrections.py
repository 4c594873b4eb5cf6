"""Correcting or removing an entry that staff typed, together with what it did to its record."""

from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from organizations import timeline
from organizations.digests import digests_of
from organizations.imports import history_changes
from organizations.models import Event, Organization
from organizations.models.goods import Goods
from organizations.models.person import restricted_digests
from organizations.outreach import outgoing, relationship, reminders
from organizations.outreach.relationship import Changes
from organizations.values.finding import detail_spans

CORRECTED, REMOVED = "entry_corrected", "entry_removed"  # codes of the lines that tell who did it


def is_restricted(entry: Event) -> bool:
    """It holds a detail whose owner has had it restricted, and so must stay as it is."""
    text = f"{entry.text}\n{entry.goods.destination}" if entry.kind == Event.Kind.GOODS else entry.text
    values = [value for _start, _end, value in detail_spans(text, entry.organization.country)]
    return not restricted_digests().isdisjoint(digest for value in values for digest in digests_of(value))


@transaction.atomic
def correct(pk: int, user: User, changes: Mapping[str, Any]) -> None:
    """`changes` may name its `kind`, `day` and `text`, and the fields of its goods."""
    if not (changes and (entry := _locked(pk))):
        return
    entry.text = changes.get("text", entry.text)
    entry.corrected_at, entry.corrected_by = timezone.now(), user
    if "kind" in changes or "day" in changes:
        _take_effect_anew(entry, user, changes)
    entry.save()
    Goods.objects.filter(event=entry).update(**{name: changes[name] for name in Goods.FACTS if name in changes})
    _finish(entry.organization, user, CORRECTED)


@transaction.atomic
def remove(pk: int, user: User) -> None:
    if entry := _locked(pk):
        _pass_on(entry, _undo(entry))
        entry.delete()
        _finish(entry.organization, user, REMOVED)


def _finish(organization: Organization, user: User, code: str) -> None:
    timeline.log(organization, Event.Kind.EDITED, user, code=code)
    history_changes.catch_up(organization.pk)
    reminders.reconsider(organization.pk)


def _take_effect_anew(entry: Event, user: User, changes: Mapping[str, Any]) -> None:
    undone = _undo(entry)
    # A follow-up that staff have set or cleared since is no longer this entry's to move.
    moves_follow_up = "follow_up_on" in undone or entry.kind == Event.Kind.NOTE
    entry.kind = changes.get("kind", entry.kind)
    entry.at = relationship.moment_of(changes["day"], entry.logged_at or entry.at) if "day" in changes else entry.at
    if entry.kind in relationship.DEALINGS:
        owner = entry.user if entry.user and entry.user.is_active else user
        done = relationship.take_effect(entry, owner, moves_follow_up=moves_follow_up)
        entry.changes = _in_all(entry.changes, undone, done)
    else:
        _pass_on(entry, undone)
        entry.changes = {}


def _locked(pk: int) -> Event | None:
    """With its record locked, in the order in which a mailing takes these locks."""
    outgoing.take_turn()
    typed = Event.objects.filter(pk=pk, logged_at__isnull=False)
    organization = Organization.objects.select_for_update().filter(pk__in=typed.values("organization")).first()
    return organization.events.get(pk=pk) if organization else None


def _undo(entry: Event) -> Changes:
    logged_at, others = entry.logged_at or entry.at, entry.organization.events.exclude(pk=entry.pk)
    since = others & timeline.added_since(entry.organization, logged_at)
    undone = relationship.undo(entry.organization, entry.changes, since)
    # An older entry that has become a dealing since found the stage reached already.
    for other in others.filter(corrected_at__gte=logged_at).order_by("pk"):
        other.organization = entry.organization
        if done := relationship.take_effect(other, None, moves_follow_up=False):
            others.filter(pk=other.pk).update(changes=other.changes | done)
    return undone


def _pass_on(entry: Event, undone: Changes) -> None:
    """What the next typed dealing bears out passes to that one, which may be removed in its turn."""
    typed = entry.organization.events.filter(kind__in=relationship.DEALINGS, logged_at__gte=entry.logged_at)
    if following := typed.exclude(pk=entry.pk).order_by("logged_at", "pk").first():
        following.changes = _in_all(entry.changes, undone, following.changes)
        following.save(update_fields=["changes"])


def _in_all(*steps: Changes) -> Changes:
    """Each field from before the first of these steps to after the last."""
    whole: Changes = {}
    for step in steps:
        whole |= {name: [whole.get(name, pair)[0], pair[1]] for name, pair in step.items()}
    return {name: [before, after] for name, (before, after) in whole.items() if str(before) != str(after)}
