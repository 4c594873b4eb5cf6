"""What we hold about one mailbox or number, and about the organizations that it speaks for (Article 15).

It quotes no page and no snippet, since those name other people. For the same reason, it gives only the messages that
this mailbox wrote or got, or that ask for an answer there, and those of an organization's general mailboxes once the
officer has released them.
"""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from django.db.models import Model, Q
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from betfrika import policy
from betfrika.lib import setting
from crawling.models import Page
from crawling.models.services import Call, Lookup, Provider
from organizations.countries import origin_names
from organizations.digests import digests_of
from organizations.exports.exporting import exports_of, exports_of_people
from organizations.models import Block, Contact, Event, Organization, Sighting
from organizations.models.consent_proof import ConsentProof
from organizations.models.goods import Goods
from organizations.models.message import Message
from organizations.models.outreach import Consent, Offer, Outgoing, PartnerContact, Step
from organizations.outreach import people
from organizations.redacting import Mask
from organizations.values import spellings
from organizations.values.earlier import keys_of
from organizations.values.person_names import name_spans
from organizations.values.redacting import redact
from organizations.values.types import Value
from privacy import inventory
from privacy.erasure import scanning, searches
from privacy.models import RightsRequest
from privacy.rights import corrections, restriction, standing

Section = dict[str, Any]
FACTS = [*corrections.FIELDS, "kind", "country", "languages"]
MAY_MENTION: dict[type[Model], list[str]] = {
    Organization: ["follow_up_task"],
    Event: ["text", "changes"],
    Goods: ["destination"],
    Consent: ["given_by", "how"],
    Message: ["subject", "text", "whole_text"],
    Page: ["text"],
}


def for_request(case: RightsRequest) -> Section:
    approved_at = case.approved_at
    released = (
        {one: notes(one, approved_at, case.edited_notes) for one in case.organizations.all()} if approved_at else {}
    )
    return about(standing.mailbox(case.email), standing.speaks_for(case.email), released)


def about(
    value: Value,
    organizations: Iterable[Organization] = (),
    released: Mapping[Organization, dict[str, Section]] | None = None,
) -> Section:
    digests, organizations = digests_of(value), list(organizations)
    contacts = list(Contact.objects.unexpired().holding(value).select_related("organization"))
    partners = list(restriction.partners_with(value).select_related("organization"))
    proofs = list(ConsentProof.objects.filter(_is_of(value)).order_by("asked_at"))
    related = {*organizations, *(row.organization for rows in (contacts, partners, proofs) for row in rows)}
    theirs = Message.objects.filter(_is_of(value) | Q(reply_to_digest__in=digests))
    messages = list(theirs.select_related("organization", "event").order_by("at"))
    mentions = _mentions(value, related, given_whole=[*messages, *proofs])
    sent = Outgoing.objects.filter(address_digest__in=digests, failed=False).order_by("at")
    return {
        "about": value.text,
        "covers": _(
            "This covers the address or number above, and the published details of any organization that it speaks "
            "for. It does not cover your name, or another number or address. To ask about those, make a new request "
            "and write them under “Anything else”, or write to %(email)s."
        )
        % {"email": setting.get("PRIVACY_CONTACT_EMAIL")},
        "date": _day(timezone.now()),
        "controller": ", ".join(filter(None, [setting.get("CONTROLLER_NAME"), setting.get("CONTROLLER_ADDRESS")])),
        "privacy_contact": setting.get("PRIVACY_CONTACT_EMAIL"),
        "purpose": _("To offer organizations a partnership: books, collections, donations."),
        "legal_basis": _("Our legitimate interest, Article 6(1)(f) GDPR. No decision about you is automated."),
        "recipients": _recipients(
            value,
            organizations,
            is_held=bool(related or mentions or messages),
            was_mailed=bool(messages or proofs) or sent.filter(step=Step.MAIL).exists(),
        ),
        "rights": _(
            "You may object, have your data corrected, erased or restricted, and complain to a data protection "
            "authority."
        ),
        "values": [_value(contact) for contact in contacts],
        "given_by_you": [_partner(partner) for partner in partners],
        "messages": [_message(message) for message in messages],
        "consents": [_consent(proof) for proof in proofs],
        "mentions": mentions,
        "messages_sent": [_day(moment) for moment in sent.values_list("at", flat=True)],
        "objected": Block.objects.in_force().filter(digest__in=digests).exists(),
        "organizations": [_organization(one, (released or {}).get(one)) for one in organizations],
    }


def notes(organization: Organization, until: datetime, edited: Mapping[str, str] | None = None) -> dict[str, Section]:
    """Staff's notes by their ids, without other people's mailboxes and numbers and, as far as we can tell them, names.

    The messages of its general mailboxes stand among them, whole. What the officer has `edited` takes a text's place,
    and an empty one withholds it. A message that is not among these was not shown to the officer, and is withheld too.
    """
    known = people.name_finder(organization.partner_contacts.values_list("name", flat=True))
    mask = Mask(organization)

    def hide(text: str) -> str:
        text = mask(text)
        return known.redact(redact(text, name_spans(text, organization.name)))

    mailboxes = organization.contacts.generic().ever_theirs().shown().values("digest")
    messages = organization.messages.filter(address_digest__in=mailboxes, stored_at__lte=until, event__isnull=False)
    texts = {one.event_id: f"{one.subject}\n\n{one.whole_text or one.text}".strip() for one in messages}
    with_text = ~Q(text="") | Q(pk__in=texts) | Q(kind=Event.Kind.GOODS)
    events = organization.events.filter(with_text, at__lte=until).exclude(logged_at__gt=until).select_related("goods")
    given = {str(pk): text for pk, text in texts.items()} if edited is None else edited

    def text_of(event: Event) -> str:
        """Of an entry that staff have corrected since, the officer has not seen today's words."""
        is_unseen = event.corrected_at and event.corrected_at > until
        return given.get(str(event.pk), "" if is_unseen else hide(_words_of(event)))

    found = {
        str(event.pk): {"date": _day(event.at), "kind": event.get_kind_display(), "text": text}
        for event in events.order_by("at", "pk")
        if (text := text_of(event))
    }
    key = RightsRequest.task_key(organization)  # like a message, it is withheld unless the officer saw it
    if task := hide(organization.follow_up_task) if edited is None else edited.get(key):
        found[key] = {"date": _day(until), "kind": capfirst(_label(Organization, "follow_up_task")), "text": task}
    return found


def _words_of(event: Event) -> str:
    if not (goods := getattr(event, "goods", None)):
        return event.text
    amounts = [f"{_label(Goods, name)}: {amount}" for name in Goods.AMOUNTS if (amount := getattr(goods, name))]
    return " · ".join(filter(None, [goods.get_direction_display(), *amounts, goods.destination, event.text]))


def _label(model: type[Model], field: str) -> str:
    return str(model._meta.get_field(field).verbose_name)  # type: ignore[union-attr]


def _standing(organization: Organization) -> dict[str, str]:
    """How we have filed it. What to do next is free text, and so stands among the notes."""
    facts = {
        "chosen_origins": ", ".join(origin_names(organization.origin_countries)),
        "stage": organization.get_stage_display(),
        "priority": organization.get_priority_display(),
        "offers": ", ".join(Offer.labels_in(",".join(organization.offers))),
        "follow_up_on": organization.follow_up_on.isoformat() if organization.follow_up_on else "",
    }
    return {_label(Organization, name): text for name, text in facts.items() if text}


def _organization(organization: Organization, released: dict[str, Section] | None) -> Section:
    facts = {
        _label(Organization, name): str(
            getattr(organization, f"get_{name}_display")() if name in ("kind", "country") else text
        )
        for name in FACTS
        if (text := corrections.shown(organization, name))
    }
    own = organization.contacts.generic().shown().exclude(decision=Contact.Decision.REJECTED).order_by("kind", "rank")
    return {
        "name": organization.name,
        "facts": facts | _standing(organization),
        "listed_since": _day(organization.created_at),
        "kept": inventory.how_long(inventory.TABLE["organizations.Organization"]),
        "restricted": bool(organization.restricted_at),
        "values": [_value(contact) for contact in own],
        "notes": None if released is None else list(released.values()),
    }


def _value(contact: Contact) -> Section:
    if contact.restricted_at:
        kept = _("Restricted: kept, and not used, until the restriction ends.")
    elif contact.is_personal:
        kept = _("Marked as a person's: never used, and erased by %(day)s.")
    else:
        kept = _("Kept while it serves our relationship with the organization.")
    return {
        "kind": contact.get_kind_display(),
        "value": contact.text,
        "organization": contact.organization.name,
        "first_stored": _day(contact.first_seen),
        "kept": kept % {"day": _day((contact.marked_personal_at or timezone.now()) + policy.retention())},
        "restricted": bool(contact.restricted_at),
        "sources": [_source(sighting) for sighting in contact.sightings.order_by("seen_at")],
    }


def _source(sighting: Sighting) -> Section:
    name = sighting.label if sighting.source == Sighting.Source.DIRECTORY else ""  # other labels can name staff
    return {"source": sighting.get_source_display(), "where": sighting.url or name, "date": _day(sighting.seen_at)}


def _partner(partner: PartnerContact) -> Section:
    return {
        "details": [text for text in (partner.name, partner.role, partner.email, partner.phone) if text],
        "organization": partner.organization.name,
        "date": partner.given_on.isoformat(),
        "kept": inventory.how_long(inventory.TABLE["organizations.PartnerContact"]),
    }


def _is_of(value: Value) -> Q:
    """For messages and proofs."""
    return Q(address_digest__in=digests_of(value)) | Q(phone_digest__in=digests_of(value))


def _message(message: Message) -> Section:
    offers = Offer.labels_in(message.event.code) if message.event and message.kind == Message.Kind.INTEREST else []
    return {
        "kind": message.get_kind_display(),
        "date": _day(message.at),
        "organization": message.organization.name if message.organization else "",
        "name": message.name,
        "subject": message.subject,
        "offers": offers,
        "text": message.whole_text or message.text,
        "attachments": message.attachments.splitlines(),
        "kept": inventory.how_long(inventory.TABLE["organizations.Message"]),
    }


def _consent(proof: ConsentProof) -> Section:
    withdrawn_at = proof.consent.withdrawn_at if proof.consent else None
    return {
        "organization": proof.organization.name,
        "name": proof.name,
        "details": [text for text in (proof.address, proof.phone) if text],
        "words": proof.words,
        "asked": _day(proof.asked_at),
        "confirmed": _day(proof.confirmed_at) if proof.confirmed_at else "",
        "withdrawn": _day(withdrawn_at) if withdrawn_at else "",
        "kept": inventory.how_long(inventory.TABLE["organizations.ConsentProof"]),
    }


def _mentions(value: Value, organizations: set[Organization], given_whole: Iterable[Model]) -> list[Section]:
    mentions, holders = [], {one.pk for one in organizations}
    given = {(type(row), row.pk) for row in given_whole}
    # Elsewhere only the plain spelling is looked for, which the database does without handing over every page.
    for model, columns in MAY_MENTION.items():
        holding = Q(*((f"{column}__icontains", key) for column in columns for key in keys_of(value)), _connector=Q.OR)
        owner = inventory.TABLE[model._meta.label].owner
        holders.update(filter(None, model._default_manager.filter(holding).values_list(owner, flat=True)))
    for hit in scanning.within(spellings.Finder([spellings.for_value(value)]), holders):
        page = hit.row.unexpired().first() if hit.model is Page else None  # type: ignore[attr-defined]
        is_told_elsewhere = hit.model in (Page, Contact, Sighting, PartnerContact) or (hit.model, hit.pk) in given
        if page or not is_told_elsewhere:
            mentions.append(_mention(hit, page))
    return mentions


def _mention(hit: scanning.Hit, page: Page | None) -> Section:
    organization = Organization.objects.filter(pk=hit.organization_id or 0).first()
    moment = page.fetched_at if page else None
    if hit.model in (Message, Event):
        moment = hit.row.values_list("at", flat=True).first()
    return {
        "place": str(inventory.name_of(hit.label)),
        "organization": organization.name if organization else "",
        "where": page.url if page else "",
        "date": _day(moment) if moment else "",
        "kept": inventory.how_long(hit.rule),
    }


def _recipients(value: Value, organizations: list[Organization], is_held: bool, was_mailed: bool) -> list[str]:
    """Those who really got something. No outside service gets a mailbox or number."""
    named = [_("Betfrika's outreach staff") if is_held else _("Betfrika's privacy officer")]
    if host := setting.hosting_provider():
        named.append(_("%(name)s, who runs our servers") % {"name": host})
    has_asked = RightsRequest.objects.filter(email_digest__in=digests_of(value), notices__state="sent").exists()
    if setting.get("MAIL_PROVIDER") and (was_mailed or has_asked):
        named.append(_("%(name)s, who delivers our e-mail") % {"name": setting.get("MAIL_PROVIDER")})
    answered = Lookup.objects.exclude(asked="").exclude(outcome=Lookup.Outcome.NO_TEXT)  # these outlive the calls
    called = {
        service
        for rows in (Call.objects.all(), answered)
        for service in rows.filter(organization__in=organizations).values_list("service", flat=True)
    }
    for service in (service for service in Provider if service in called):
        search_service = _("%(name)s, for the organization's name, town and kind")
        model = _("%(name)s (United States), for page text without addresses, numbers and, where possible, names")
        named.append((model if service == Provider.ANTHROPIC else search_service) % {"name": service.label})
    if exported := {*exports_of(organizations).values_list("pk", flat=True), *searches.exports_holding(value)}:
        text = _("Lists taken out of our system that hold the organization: %(count)s. Ask us who has them.")
        named.append(text % {"count": len(exported)})
    if naming := exports_of_people(digests=digests_of(value)).count():
        text = _("Lists taken out of our system that name you as a contact person: %(count)s. Ask us who has them.")
        named.append(text % {"count": naming})
    return named


def _day(moment: datetime) -> str:
    return timezone.localdate(moment).isoformat()
