"""One timeline of what staff did, what the organization wrote and what the crawler met."""

from datetime import datetime
from typing import NamedTuple

from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from crawling.models import Visit
from organizations import contacts, records
from organizations.admin.message_texts import Shown, shown
from organizations.admin.record_values import Detail
from organizations.models import Contact, Event, Organization
from organizations.models.message import Message, MessageQuerySet
from organizations.models.outreach import Offer, Step
from organizations.redacting import Mask

Kind = Event.Kind
ICONS = {
    Kind.IMPORTED: "upload",
    Kind.MERGED: "merge",
    Kind.WEBSITE: "language",
    Kind.FOUND: "add",
    Kind.GONE: "remove",
    Kind.DECIDED: "check",
    Kind.STAGE: "flag",
    Kind.CONSENT: "verified_user",
    Kind.WITHDRAWN: "remove_moderator",
    Kind.NOTE: "sticky_note_2",
    Kind.CALL: "call",
    Kind.MEETING: "groups",
    Kind.LETTER: "draft",
    Kind.MAIL: "mail",
    Kind.FORM: "edit_note",
    Kind.SOCIAL: "chat",
    Kind.REPLY: "reply",
    Kind.INTEREST: "thumb_up",
    Kind.AUTOMATIC: "schedule",
    Kind.SKIPPED: "warning",
    Kind.BOUNCE: "error",
}
THEIRS = (Kind.REPLY, Kind.AUTOMATIC, Kind.SKIPPED, Kind.BOUNCE)
TITLES = {
    (Kind.EDITED, records.ADDED): _("Added"),
    (Kind.MAIL, Event.PERHAPS_SENT): _("E-mail, perhaps sent"),
    (Kind.BOUNCE, Message.Kind.DEAD): _("E-mail not delivered: the address does not exist"),
    (Kind.MAIL, Event.REMINDER): _("Reminder by e-mail"),
    (Kind.BOUNCE, Message.Kind.DELAYED): _("E-mail delayed: the mail server is still trying"),
    (Kind.LETTER, Event.TAKEN_BACK): _("Letter, taken back before it was posted"),
    (Kind.FORM, Event.TAKEN_BACK): _("Message, not sent after all"),
    (Kind.SOCIAL, Event.TAKEN_BACK): _("Message, not sent after all"),
    (Kind.DECIDED, Contact.Decision.GENERIC): _("Confirmed as the organization's"),
    (Kind.DECIDED, Contact.Decision.PERSONAL): _("Marked as a person's"),
    (Kind.DECIDED, Contact.Decision.REJECTED): _("Marked as wrong"),
    (Kind.DECIDED, contacts.BOUNCED): _("Marked as bounced"),
    (Kind.DECIDED, contacts.WORKS_AGAIN): _("Marked as working again"),
}


class TimelineEntry(NamedTuple):
    at: datetime
    icon: str
    title: object
    subject: object = ""
    text: object = ""
    user: User | None = None
    visit_id: int | None = None
    texts: Shown | None = None  # of its message
    is_theirs: bool = False  # it came from outside, and `user` only added it


def entries(
    organization: Organization, details: list[Detail], readable: MessageQuerySet, mask: Mask, most: int
) -> list[TimelineEntry]:
    """The latest first. A value is named as in `details`, or not at all. A message is quoted if it is `readable`."""
    values = {detail.contact.pk: detail for detail in details}
    events = organization.events.select_related("user").order_by("-at", "-pk")[:most]
    messages = readable.filter(event__isnull=False).order_by("-at", "-event")[:most]
    texts = {one.message.event_id: one for one in shown(messages)}
    visits = organization.visits.filter(state=Visit.State.DONE).select_related("user").order_by("-pk")[:most]
    found = [_of_event(event, values.get(event.contact_id or 0), texts.get(event.pk), mask) for event in events]
    return sorted([*found, *map(_of_visit, visits)], key=lambda entry: entry.at, reverse=True)[:most]


def _of_event(event: Event, value: Detail | None, texts: Shown | None, mask: Mask) -> TimelineEntry:
    kind = Kind(event.kind)
    title = TITLES.get((kind, event.code), kind.label)
    subject = _code_in_words(event)
    if value:
        subject = f"{value.contact.get_kind_display()} {value.text}" if value.masked else value.text
    text = mask.note(event.text)
    icon = ICONS.get(kind, "edit")
    return TimelineEntry(event.at, icon, title, subject, text, event.user, texts=texts, is_theirs=kind in THEIRS)


def _code_in_words(event: Event) -> object:
    if event.kind == Kind.STAGE:
        return dict(Organization.Stage.choices).get(event.code, "")
    if event.kind in (Kind.CONSENT, Kind.WITHDRAWN):
        return dict(Step.choices).get(event.code, "")
    if event.kind == Kind.INTEREST:
        return ", ".join(Offer.labels_in(event.code))
    fields = [*Organization._meta.fields, *Organization._meta.many_to_many]
    names = ", ".join(str(field.verbose_name) for field in fields if field.name in event.code.replace(",", " ").split())
    return _("dropped: %(fields)s") % {"fields": names} if names and event.kind == Kind.WEBSITE else names


def _of_visit(visit: Visit) -> TimelineEntry:
    return TimelineEntry(
        visit.finished_at or visit.created_at,
        "travel_explore",
        visit.get_kind_display(),
        visit.get_status_display(),
        visit.get_reason_display(),
        visit.user,
        visit.pk,
    )
