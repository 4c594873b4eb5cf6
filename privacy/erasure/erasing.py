"""Erased means gone: from every table and file, and from whatever is stored later."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import ExitStack
from itertools import product
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from betfrika.lib.hashing import digest
from crawling.models import Page
from organizations import objections, redacting
from organizations.imports import screening
from organizations.models import Alias, Block, Contact, Forgotten, KeyFingerprint, Objection, Organization, Sighting
from organizations.redacting import PHRASE_LENGTHS, forgotten_phrases, phrase_digest
from organizations.values import spellings
from organizations.values.keys import phrase_words
from organizations.values.redacting import REDACTED
from organizations.values.spellings import Finder
from organizations.values.types import Value
from privacy.erasure import files, search
from privacy.erasure.search import Hit
from privacy.inventory import Erasure

# Passing copies, from which an erased organization's name and website go too.
COPIES = ["admin.LogEntry", "organizations.Objection", "privacy.Notice", "sessions.Session"]
IDENTITY = {"name", "city", "website"}  # redacted, they would leave a record that nobody recognizes


def erase_value(value: Value, user: User | None = None) -> list[Hit]:
    """Erase one mailbox, number, address or account. Returns the places that are left to the privacy officer."""
    street, postcode = value.parts.get("street", ""), value.parts.get("postcode", "")
    place = phrase_words(f"{street} {postcode or value.parts.get('city', '')}" if street else "")
    hashed = digest(value.kind, value.key)
    with transaction.atomic():  # first, so that a visit under way stores it no more
        if not _erased(Block.Reach.VALUE).filter(digest=hashed).exists():
            _record(user, values=[value], own_details_only=True)
        remember([hashed, phrase_digest(place) if len(place) in PHRASE_LENGTHS else ""])
    return _erase(Finder([spellings.for_value(value)]), list(Contact.objects.filter(digest=hashed)))


def erase_name(name: str) -> list[Hit]:
    KeyFingerprint.verify()
    remember([phrase_digest(phrase_words(name))])
    return _erase(Finder([spellings.for_words(name)]))


def erase_organization(organization: Organization, user: User | None) -> None:
    """Erase its record with all that belongs to it. No import or visit brings it back."""
    with transaction.atomic():
        # What another record shares, a duplicate for instance, must not shut that one out.
        own = set(objections.fingerprints(organization)) - _used_by_others(organization)
        _record(user, digests=own)
        values, names = _remove(organization)
    screening.rescreen()  # empties its rows in uploaded lists, while they can still be recognized
    _erase(names, labels=COPIES)
    _erase(values)


def discard_organizations(organizations: Iterable[Organization]) -> None:
    """Erase records that we no longer need. Nobody objected, so they may be listed again one day."""
    finders = [finder for organization in list(organizations) for finder in _remove(organization)]
    _erase(Finder(term for finder in finders for term in finder.terms), labels=COPIES)


def replay() -> None:
    """After a restore: erase once more, from their hashes alone, the organizations and values erased before."""
    whole, values = (_erased(reach).values("digest") for reach in (Block.Reach.DERIVED, Block.Reach.VALUE))
    discard_organizations(Organization.objects.filter(Q(scope_digest__in=whole) | Q(name_digest__in=whole)))
    digests = set(values.values_list("digest", flat=True))
    if (phrases := forgotten_phrases()) or digests:
        countries = set(Organization.objects.values_list("country", flat=True).distinct())
        contacts = list(Contact.objects.filter(digest__in=values))
        _erase(
            redacting.HashFinder((spellings.for_value(one.value) for one in contacts), digests, phrases, countries),
            contacts,
        )


def erase_at_home(contacts: list[Contact]) -> None:
    """Delete these values, and take them out of their organizations' pages, snippets and notes."""
    holders = {contact.organization_id for contact in contacts}
    finder = Finder(spellings.for_value(contact.value, at_home=True) for contact in contacts)
    _erase_hits(finder, (hit for hit in search.within(finder, holders) if not hit.rule.own_basis))
    with transaction.atomic():  # last, so that work that is cut off finds them again
        # The crawler may have found them in markup that no search sees through.
        Page.objects.filter(organization__in=holders, packed_html__isnull=False).update(packed_html=None)
        drop(contacts)


def _erase(finder: Finder, contacts: Sequence[Contact] = (), labels: Collection[str] = ()) -> list[Hit]:
    if contacts:
        erase_at_home(list(contacts))
    left = _erase_hits(finder, search.everywhere(finder, labels)) if finder else []
    for path in search.mail_files(finder):
        path.unlink(missing_ok=True)
    files.flush_database()
    return left


def _erased(reach: Block.Reach) -> QuerySet[Block]:
    return Block.objects.in_force().filter(objection__channel=Objection.Channel.ERASURE, reach=reach)


def _record(
    user: User | None, values: Sequence[Value] = (), digests: Collection[str] = (), own_details_only: bool = False
) -> None:
    channel = Objection.Channel.ERASURE
    objection = objections.record(channel, values=values, digests=digests, own_details_only=own_details_only, user=user)
    Objection.objects.filter(pk=objection.pk).update(hint="", seen_at=timezone.now())


@transaction.atomic
def _remove(organization: Organization) -> tuple[Finder, Finder]:
    """Delete the record. Returns finders for its values, and for its name and website."""
    objections.spread(organization)
    shared = _used_by_others(organization)
    contacts = [contact for contact in organization.contacts.all() if contact.digest not in shared]
    remember_personal(contacts)
    values = [spellings.for_value(contact.value) for contact in contacts if contact.kind in ("email", "phone")]
    others = Organization.objects.exclude(pk=organization.pk)
    names = [] if others.filter(sort_name=organization.sort_name).exists() else [organization.name]
    names += (
        [organization.scope]
        if organization.scope and not others.filter(host_digest=organization.host_digest).exists()
        else []
    )
    history = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(Organization))
    history.filter(object_id=str(organization.pk)).delete()
    Organization.objects.filter(pk=organization.pk).delete()
    return Finder(values), Finder(map(spellings.for_exact, names))


def _used_by_others(organization: Organization) -> set[str]:
    """The digests of its values, names and sites that another record has too."""
    own = {*objections.fingerprints(organization), *organization.contacts.values_list("digest", flat=True)}
    others, aliases = Organization.objects.exclude(pk=organization.pk), Alias.objects.exclude(organization=organization)
    columns: list[tuple[QuerySet[Any], str]] = [(Contact.objects.exclude(organization=organization), "digest")]
    columns += product((others, aliases), ("scope_digest", "name_digest"))
    return {
        one
        for rows, column in columns
        for one in rows.filter(**{f"{column}__in": own}).values_list(column, flat=True).distinct()
    }


def _erase_hits(finder: Finder, hits: Iterable[Hit]) -> list[Hit]:
    """Returns the hits that a person must decide about."""
    left = []
    for hit in hits:
        if hit.rule.erasure == Erasure.BY_HAND or (hit.rule.by_hand and hit.row.filter(hit.rule.by_hand).exists()):
            left.append(hit)
        elif hit.model is Contact:
            forget(list(hit.row))
        elif hit.rule.erasure == Erasure.DELETE:
            hit.row.delete()
        else:
            _redact_row(finder, hit)
            if hit.model is Organization and IDENTITY & hit.excerpts.keys():
                left.append(hit)
    return left


@transaction.atomic
def forget(contacts: list[Contact]) -> None:
    """Delete these values for good."""
    remember(contact.digest for contact in contacts)
    drop(contacts)


def remember(digests: Iterable[str]) -> None:
    Forgotten.remember(Forgotten(digest=one) for one in digests if one)


def remember_personal(contacts: Iterable[Contact]) -> None:
    personal = (contact for contact in contacts if contact.is_personal)
    Forgotten.remember(Forgotten(digest=one.digest, doubtful=one.is_mere_doubt) for one in personal)


@transaction.atomic
def drop(contacts: list[Contact]) -> None:
    holders = Organization.objects.filter(pk__in={contact.organization_id for contact in contacts})
    with ExitStack() as stack:
        for organization in holders.closed():
            stack.enter_context(objections.still_covering(organization))
        Contact.objects.filter(pk__in=[contact.pk for contact in contacts]).delete()


@transaction.atomic
def _redact_row(finder: Finder, hit: Hit) -> None:
    if not (row := hit.row.select_for_update().first()):
        return
    columns = hit.excerpts.keys() - (IDENTITY if isinstance(row, Organization) else {"packed_html"})
    for column in columns:
        redacted = _redacted(finder, search.unpacked(column, getattr(row, column)))
        if limit := row._meta.get_field(column).max_length:
            redacted = redacted[:limit]
        setattr(row, column, SessionStore().encode(redacted) if column == "session_data" else redacted)
    if isinstance(row, Page):
        # Markup spells a value in too many ways, and a snippet may cut through it.
        row.packed_html, columns = None, {*columns, "packed_html"}
        if "text" in columns:
            Sighting.objects.filter(contact__organization=row.organization_id, url=row.url).update(snippet="")
    row.save(update_fields=columns)


def _redacted(finder: Finder, stored: Any) -> Any:
    if isinstance(stored, dict):
        return {finder.redact(key): _redacted(finder, item) for key, item in stored.items()}
    if isinstance(stored, list) and all(isinstance(cell, str) for cell in stored):
        return _redact_cells(finder, [finder.redact(cell) for cell in stored])
    if isinstance(stored, list):
        return [_redacted(finder, item) for item in stored]
    return finder.redact(str(stored)) if finder.excerpt(str(stored)) else stored


def _redact_cells(finder: Finder, cells: list[str]) -> list[str]:
    """A list may spread a value over neighbouring cells: the first name, then the surname."""
    spans, start, kept = finder.spans(search.SEPARATOR.join(cells)), 0, []
    for cell in cells:
        kept.append(REDACTED if any(first < start + len(cell) and start < last for first, last in spans) else cell)
        start += len(cell) + len(search.SEPARATOR)
    return kept
