"""Correcting or removing an entry that staff typed, together with what it did to its record."""

from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from organizations import timeline
from organizations.digests import digests_of
from organizations.models import Event, Organization
from organizations.models.goods import Goods
from organizations.models.person import restricted_digests
from organizations.outreach import outgoing, relationship, reminders
from organizations.values.finding import detail_spans


def is_restricted(entry: Event) -> bool:
    """It holds a detail whose owner has had it restricted, and so must stay as it is."""
    text = f"{entry.text}\n{entry.goods.destination}" if entry.kind == Event.Kind.GOODS else entry.text
    values = [value for _start, _end, value in detail_spans(text, entry.organization.country)]
    return not restricted_digests().isdisjoint(digest for value in values for digest in digests_of(value))


@transaction.atomic
def correct(pk: int, user: User, changes: Mapping[str, Any]) -> None:
    """`changes` may name its `kind`, `day` and `text`, and the fields of its goods."""
    if not (changes and (entry := _locked(pk)) and entry.logged_at):
        return
    entry.text = changes.get("text", entry.text)
    entry.corrected_at, entry.corrected_by = timezone.now(), user
    takes_effect_anew = "kind" in changes or "day" in changes
    if takes_effect_anew:
        # A follow-up that staff have set or cleared since is no longer this entry's to move.
        moves_follow_up = "follow_up_on" in _undo(entry) or entry.kind == Event.Kind.NOTE
        entry.kind = changes.get("kind", entry.kind)
        entry.at = relationship.moment_of(changes["day"], entry.logged_at) if "day" in changes else entry.at
        owner = entry.user if entry.user and entry.user.is_active else user
        entry.changes = relationship.take_effect(entry, owner, moves_follow_up=moves_follow_up)
    entry.save()
    Goods.objects.filter(event=entry).update(**{name: changes[name] for name in Goods.FACTS if name in changes})
    timeline.note_work(entry.organization)
    if takes_effect_anew:
        reminders.reconsider(entry.organization_id)


@transaction.atomic
def remove(pk: int) -> None:
    if entry := _locked(pk):
        _undo(entry)
        entry.delete()
        reminders.reconsider(entry.organization_id)


def _locked(pk: int) -> Event | None:
    """With its record locked, in the order in which a mailing takes these locks."""
    outgoing.take_turn()
    typed = Event.objects.filter(pk=pk, logged_at__isnull=False)
    organization = Organization.objects.select_for_update().filter(pk__in=typed.values("organization")).first()
    return organization.events.get(pk=pk) if organization else None


def _undo(entry: Event) -> relationship.Changes:
    """What the next typed dealing bears out passes to that one, which may be removed in its turn."""
    since = timeline.added_since(entry.organization, entry.logged_at or entry.at).exclude(pk=entry.pk)
    undone = relationship.undo(entry.organization, entry.changes, since)
    typed = since.filter(kind__in=relationship.DEALINGS, logged_at__gte=entry.logged_at)
    if following := typed.order_by("logged_at", "pk").first():
        for name, (before, after) in entry.changes.items():
            _before, after = following.changes.get(name) or undone.get(name) or (before, after)
            following.changes[name] = [before, after]
        following.save(update_fields=["changes"])
    return undone
