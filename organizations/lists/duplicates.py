"""Suggesting duplicates. Only records that share a value, or stand next to each other by name, are compared."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import combinations

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone

from organizations.lists.likeness import Profile, profile, same_name, told_apart
from organizations.models import Contact, Event, Organization
from organizations.models.lists import Duplicate

JOB = "duplicates"
BATCH = 500
UMBRELLA = 5  # a value that more records share than this is a federation's or a chain's
NEIGHBOURS = 3
Reason = Duplicate.Reason
Pair = tuple[int, int]
WEIGHTS = {Reason.REGISTRATION: 4, Reason.NAME: 3, Reason.VAT: 3, Reason.SITE: 3, Reason.EMAIL: 2, Reason.PHONE: 2}


def suggested() -> QuerySet[Duplicate]:
    """The pairs that wait for a person, the likeliest first."""
    return Duplicate.objects.filter(dismissed_at=None).order_by("-strength", "pk")


def pair(one: Organization, other: Organization) -> Duplicate:
    first, second = sorted((one.pk, other.pk))
    return Duplicate.objects.get_or_create(first_id=first, second_id=second)[0]


def dismiss(duplicate: Duplicate, user: User) -> None:
    Duplicate.objects.filter(pk=duplicate.pk).update(dismissed_at=timezone.now(), dismissed_by=user)


def changed_since(moment: datetime) -> bool:
    """Told from the newest row of each table, since whatever edits a record also adds to its timeline."""
    newest = (
        Organization.objects.values_list("created_at", flat=True).last(),
        Contact.objects.values_list("first_seen", flat=True).last(),
        Event.objects.values_list("at", flat=True).last(),
    )
    return any(at and at > moment for at in newest)


def refresh() -> None:
    found = find()
    stale = []
    for pk, first, second, reasons, dismissed in Duplicate.objects.values_list(
        "pk", "first", "second", "reasons", "dismissed_at"
    ):
        now = found.pop((first, second), [])
        if not dismissed and reasons and not now:  # one without reasons was put together by staff
            stale.append(pk)
        elif not dismissed and now != reasons:
            Duplicate.objects.filter(pk=pk).update(reasons=now, strength=_strength(now))
    for start in range(0, len(stale), BATCH):
        suggested().filter(pk__in=stale[start : start + BATCH]).delete()
    new = sorted(found.items())
    for start in range(0, len(new), BATCH):
        _add(dict(new[start : start + BATCH]))


def find() -> dict[Pair, list[str]]:
    rows = Organization.objects.values_list("pk", "name", "city", "country", "kind", "scope")
    profiles = {row[0]: profile(*row) for row in rows.iterator()}
    found: dict[Pair, set[str]] = defaultdict(set)
    for reason, pks in _sharing(profiles):
        if len(pks) <= UMBRELLA:
            for both in combinations(sorted(pks & profiles.keys()), 2):
                found[both].add(reason)
    for both in _alike_by_name(profiles):
        found[both].add(Reason.NAME)
    return {
        (one, other): [reason for reason in Reason.values if reason in reasons]
        for (one, other), reasons in found.items()
        if not told_apart(profiles[one], profiles[other])
    }


def _sharing(profiles: dict[int, Profile]) -> Iterator[tuple[str, set[int]]]:
    groups = defaultdict(set)
    for one in profiles.values():
        if one.scope:
            groups["site", one.scope].add(one.pk)
    repeated = Contact.objects.values("digest").annotate(users=Count("*")).filter(users__gt=1).values("digest")
    shared = Contact.objects.generic().filter(kind__in=Reason.values, digest__in=repeated).exclude(decision="rejected")
    for kind, digest, pk in shared.values_list("kind", "digest", "organization").iterator():
        groups[kind, digest].add(pk)
    return ((reason, pks) for (reason, _value), pks in groups.items() if len(pks) > 1)


def _alike_by_name(profiles: dict[int, Profile]) -> Iterator[Pair]:
    """Sorted forwards and backwards, a name stands near its like wherever the slip is."""
    towns = defaultdict(list)
    for one in profiles.values():
        if one.words:
            towns[one.town].append(one)
    for town in towns.values():
        for order in (lambda one: sorted(one.words), lambda one: "".join(one.words)[::-1]):
            town.sort(key=order)
            for place, one in enumerate(town):
                for other in town[place + 1 : place + 1 + NEIGHBOURS]:
                    if same_name(one, other):
                        yield min(one.pk, other.pk), max(one.pk, other.pk)


@transaction.atomic
def _add(found: dict[Pair, list[str]]) -> None:
    wanted = {pk for both in found for pk in both}
    there = set(Organization.objects.filter(pk__in=wanted).values_list("pk", flat=True))
    pairs = [
        Duplicate(first_id=first, second_id=second, reasons=reasons, strength=_strength(reasons))
        for (first, second), reasons in found.items()
        if {first, second} <= there
    ]
    Duplicate.objects.bulk_create(pairs, ignore_conflicts=True)


def _strength(reasons: list[str]) -> int:
    return sum(WEIGHTS[Reason(reason)] for reason in reasons)
