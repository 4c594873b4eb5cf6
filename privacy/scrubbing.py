"""Taking a value out of the rows in which a search found it."""

from collections.abc import Iterable
from typing import Any

from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.db.models import Q

from crawling.models import Page
from organizations import objections
from organizations.models import Block, Contact, Forgotten, Organization, Sighting
from organizations.values.blanks import BLANK
from privacy import search
from privacy.inventory import Erasure
from privacy.search import Hit
from privacy.spellings import Finder

IDENTITY = {"name", "city", "website"}  # blanked, they would leave a record that nobody recognizes


def scrub(finder: Finder, hits: Iterable[Hit]) -> list[Hit]:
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
            _blank_row(finder, hit)
            if hit.model is Organization and IDENTITY & hit.excerpts.keys():
                left.append(hit)
    return left


@transaction.atomic
def forget(contacts: list[Contact]) -> None:
    """Delete these values for good."""
    remember(contact.digest for contact in contacts)
    drop(contacts)


def remember(digests: Iterable[str]) -> None:
    Forgotten.objects.bulk_create([Forgotten(digest=one) for one in set(digests) if one], ignore_conflicts=True)


def drop(contacts: list[Contact]) -> None:
    keep_objections(contacts)
    Contact.objects.filter(pk__in=[contact.pk for contact in contacts]).delete()


def keep_objections(contacts: list[Contact]) -> None:
    """An objection that reaches an organization through one of these values must still reach it without."""
    blocks = Block.objects.covering_organizations()
    digests = {one for contact in contacts for one in (contact.digest, contact.domain_digest)}
    blocked = set(blocks.filter(digest__in=digests).values_list("digest", flat=True))
    for contact in contacts:
        named = blocked & {contact.digest, contact.domain_digest}
        if named and Organization.objects.objected().filter(pk=contact.organization_id).exists():
            organization = contact.organization
            objections.spread(organization)
            by_domain = Q() if organization.scope else Q(digest=contact.domain_digest)
            organization.objections.add(
                *blocks.filter(Q(digest=contact.digest) | by_domain).values_list("objection", flat=True)
            )


@transaction.atomic
def _blank_row(finder: Finder, hit: Hit) -> None:
    if not (row := hit.row.select_for_update().first()):
        return
    columns = hit.excerpts.keys() - (IDENTITY if isinstance(row, Organization) else {"packed_html"})
    for column in columns:
        blanked = _blank(finder, search.unpacked(column, getattr(row, column)))
        if limit := row._meta.get_field(column).max_length:
            blanked = blanked[:limit]
        setattr(row, column, SessionStore().encode(blanked) if column == "session_data" else blanked)
    if isinstance(row, Page):
        # Markup spells a value in too many ways, and a snippet may cut through it.
        row.packed_html, columns = None, {*columns, "packed_html"}
        if "text" in columns:
            Sighting.objects.filter(contact__organization=row.organization_id, url=row.url).update(snippet="")
    row.save(update_fields=columns)


def _blank(finder: Finder, stored: Any) -> Any:
    if isinstance(stored, dict):
        return {finder.blank(key): _blank(finder, item) for key, item in stored.items()}
    if isinstance(stored, list) and all(isinstance(cell, str) for cell in stored):
        return _blank_cells(finder, [finder.blank(cell) for cell in stored])
    if isinstance(stored, list):
        return [_blank(finder, item) for item in stored]
    return finder.blank(str(stored)) if finder.excerpt(str(stored)) else stored


def _blank_cells(finder: Finder, cells: list[str]) -> list[str]:
    """A list may spread a value over neighbouring cells: the first name, then the surname."""
    spans, start, kept = finder.spans(search.SEPARATOR.join(cells)), 0, []
    for cell in cells:
        kept.append(BLANK if any(first < start + len(cell) and start < last for first, last in spans) else cell)
        start += len(cell) + len(search.SEPARATOR)
    return kept
