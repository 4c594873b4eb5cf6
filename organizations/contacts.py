"""Making contact details, what people decide about them, and why one counts as the organization's or a person's."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from betfrika.lib.hashing import digest
from organizations import objections, respelling, timeline
from organizations.digests import digests_of
from organizations.models import Block, Contact, Event, Forgotten, Organization, Sighting
from organizations.models.contact import ONE_READER, ContactQuerySet, domain_digest
from organizations.values.addresses import parts_to_store
from organizations.values.types import Subject, Value, Verdict
from organizations.values.websites import readable

BOUNCED, WORKS_AGAIN = "bounced", "works_again"  # codes of timeline entries
REASONS = {
    "entered_by_staff": _("entered by staff"),
    "confirmed_by_them": _("confirmed by the organization itself"),
    "from_list": _("from a list of organizations"),
    "may_be_home": _("from a register or an address book, where it is often somebody's home"),
    "role_mailbox": _("role mailbox"),
    "role_on_own_domain": _("role mailbox on the site's own domain"),
    "topic_mailbox": _("mailbox for a subject, not for a person"),
    "named_after_organization": _("named after the organization"),
    "office_label": _("given as the organization's own"),
    "beside_organization": _("stands with the organization's name"),
    "contact_label": _("given as a contact detail"),
    "beside_head": _("given as its own, though its head is named too"),
    "beside_our_mailbox": _("stands with the organization's e-mail address"),
    "named_first": _("the first that the page gives"),
    "only_one": _("the only one that the site gives"),
    "on_several_pages": _("on several pages"),
    "in_its_town": _("in the organization's town"),
    "for_mail": _("given for mail"),
    "for_meeting": _("given as where they meet"),
    "no_person_nearby": _("no person is named near it"),
    "official_number": _("official number of the organization"),  # in rows that earlier rules judged
    "linked_as_own": _("the site links to it as its own"),
    "contact_form": _("page with a contact form"),
    "named_after_person": _("named after a person"),
    "beside_person": _("stands with a person's name or role"),
    "personal_profile": _("a person's profile"),
    "profile_names_other": _("the account bears another name"),
    "unknown_mailbox": _("names neither a role nor the organization"),
    "mobile": _("mobile number that may be somebody's own"),
    "private_words": _("the words beside it sound private"),
    "maybe_name": _("a word beside it may be a person's name"),
    "unknown_prose": _("stands in a sentence that we do not understand"),
    "third_party": _("seems to be that of another organization"),
    "elsewhere": _("seems to belong to another place or to an event"),
    "rules_changed": _("earlier rules took it for the organization's"),
    "unclear_owner": _("the page does not say whose it is"),
    "in_legal": _("in the legal notice"),
    "in_contact": _("on the contact page"),
    "in_about": _("on a page about the organization"),
    "in_home": _("on the home page"),
    "in_header": _("at the top of the page"),
    "in_footer": _("at the foot of the page"),
    "in_data": _("in the site's data for search engines"),
}


class Unstorable(Exception):
    """The value was erased, or its owner objected."""


def subject_of(organization: Organization) -> Subject:
    name = readable(organization.name)  # it may be that of an accented domain
    return Subject(name, organization.city, organization.country, organization.kind, organization.scope)


def new_contact(organization: Organization, value: Value, verdict: Verdict) -> Contact:
    """An unsaved row. Leave it unsaved if its digest is among the `unstorable`."""
    contact = Contact(
        organization=organization,
        kind=value.kind,
        key=value.key,
        text=value.text,
        parts=parts_to_store(value),
        digest=digest(value.kind, value.key),
        domain_digest=domain_digest(value),
    )
    judge(contact, verdict)
    return contact


def judge(contact: Contact, verdict: Verdict) -> None:
    must_expire = contact.decision == Contact.Decision.REJECTED and contact.judged_personal  # see `decide`
    contact.judged_personal = verdict.personal or verdict.doubtful or must_expire
    contact.doubtful = verdict.doubtful
    contact.reasons = list(verdict.reasons)
    contact.rank = verdict.rank
    contact.derive()


def unstorable(values: Iterable[Value], vouched: Collection[str] = ()) -> set[str]:
    """The digests of those that were erased, have expired, or that a person objected to as their own, by any key.

    One that expired as a mere doubt is let in once its digest is `vouched` for: plainly given as the organization's.
    """
    spellings = defaultdict(set)
    for value in values:  # an address that is written in two ways has the earlier keys of both
        spellings[digest(value.kind, value.key)].update(digests_of(value))
    asked = {one for digests in spellings.values() for one in digests}
    forgotten = dict(Forgotten.objects.filter(digest__in=asked).values_list("digest", "doubtful"))
    doubts = {one for one, doubtful in forgotten.items() if doubtful}
    barred = forgotten.keys() - doubts
    barred.update(Block.objects.of_own_details().filter(digest__in=asked).values_list("digest", flat=True))

    doubted = {one: digests for one, digests in spellings.items() if doubts.intersection(digests)}
    stored = Contact.objects.filter(digest__in=set().union(*doubted.values()))
    back_again = set(stored.values_list("digest", flat=True))
    still_out = {one for one, digests in doubted.items() if one not in vouched and back_again.isdisjoint(digests)}
    return still_out | {one for one, digests in spellings.items() if barred.intersection(digests)}


@transaction.atomic
def enter(
    organization: Organization, value: Value, user: User | None, source: str = Sighting.Source.STAFF, rank: int = 0
) -> Contact:
    """Store a value that a person vouches for as the organization's. Without a `user`, it is somebody there."""
    reason = "entered_by_staff" if user else "confirmed_by_them"
    new = new_contact(organization, value, Verdict(personal=False, reasons=(reason,), rank=rank))
    if unstorable([value], vouched=[new.digest]):
        raise Unstorable
    respelling.carry_over([value])
    respelling.share_restrictions([new])
    contact = organization.contacts.filter(kind=value.kind, key=value.key).first() or new
    contact.text, contact.parts, contact.rank, contact.last_seen = value.text, new.parts, rank, timezone.now()
    contact.save()
    contact.sightings.create(
        source=source, label=user.get_username() if user and source == Sighting.Source.STAFF else ""
    )
    decide(contact, Contact.Decision.GENERIC, user)
    objections.spread(organization)
    return contact


@transaction.atomic
def decide(contact: Contact, decision: str, user: User | None) -> None:
    """Confirm, reclassify or reject a value. No visit or import undoes it."""
    if decision == Contact.Decision.REJECTED and contact.is_personal:
        contact.judged_personal = True  # rejecting a person's value must not stop it from expiring
    contact.decision, contact.decided_by, contact.decided_at = decision, user, timezone.now()
    if decision == Contact.Decision.GENERIC:
        contact.gone_at = None
    contact.save(update_fields=["decision", "decided_by", "decided_at", "judged_personal", "gone_at"])
    timeline.log(contact.organization, Event.Kind.DECIDED, user, code=decision, contact=contact)


@transaction.atomic
def correct(contact: Contact, value: Value, user: User) -> None:
    """The wrong value stays as rejected, or the next visit would bring it back."""
    is_respelled = contact.kind in ONE_READER and contact.digest in digests_of(value)
    if enter(contact.organization, value, user) != contact and not is_respelled:
        decide(contact, Contact.Decision.REJECTED, user)


@transaction.atomic
def mark_bounced(contact: Contact, bounced: bool, user: User | None) -> None:
    """A mailbox or number is marked in every record that has it."""
    same = (
        Contact.objects.holding(contact.value) if contact.kind in ONE_READER else Contact.objects.filter(pk=contact.pk)
    )
    same.update(bounced_at=timezone.now() if bounced else None)
    timeline.log(
        contact.organization, Event.Kind.DECIDED, user, code=BOUNCED if bounced else WORKS_AGAIN, contact=contact
    )


def settle_doubt(contact: Contact, verdict: Verdict) -> None:
    """A list that gives a value as the organization's outweighs a page that left it unclear.

    Not so for an account: a site check has seen its name.
    """
    if contact.is_mere_doubt and contact.kind != Contact.Kind.SOCIAL and not verdict.personal:
        contact.sightings.filter(source=Sighting.Source.PAGE).update(doubtful=True)
        judge(contact, verdict)
        contact.save()


def doubt_again(contacts: ContactQuerySet) -> None:
    """When the list is taken back, those go to review that only such a page still gives."""
    sure = Sighting.objects.filter(contact=OuterRef("pk"), gone=False, doubtful=False)
    for contact in contacts.published().filter(~Exists(sure), decision=""):
        send_to_review(contact)


def send_to_review(contact: Contact) -> None:
    judge(contact, Verdict(True, ("unclear_owner",), doubtful=True, rank=contact.rank))
    contact.save()


def retire_unsupported(contacts: ContactQuerySet, *, from_wrong_site: bool = False) -> list[Contact]:
    """Mark as gone those that no source gives any longer, unless a person has confirmed them."""
    unsupported = (
        contacts.filter(gone_at=None).exclude(decision=Contact.Decision.GENERIC).exclude(sightings__gone=False)
    )
    retired = list(unsupported.select_related("organization"))
    Contact.objects.filter(pk__in=[contact.pk for contact in retired]).update(
        gone_at=timezone.now(), from_wrong_site=from_wrong_site
    )
    for contact in retired:
        timeline.log(contact.organization, Event.Kind.GONE, contact=contact)
    return retired


def explain_reasons(codes: Iterable[str]) -> str:
    """A code that is no longer known is left out."""
    return ", ".join(str(REASONS[code]) for code in codes if code in REASONS)
