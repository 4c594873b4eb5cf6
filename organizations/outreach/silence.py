"""What has happened since a mailing's first e-mail that makes a reminder needless or unwelcome."""

from django.db.models import Case, CharField, Exists, IntegerField, OuterRef, Q, QuerySet, Value, When
from django.db.models.functions import Coalesce

from organizations.models import Contact, Event, Organization
from organizations.models.message import Message
from organizations.models.outreach import Outgoing, Reason, Recipient, Reminder, ReminderReason

Stage = Organization.Stage
IN_TOUCH = Q(kind__in=[Event.Kind.REPLY, Event.Kind.CALL, Event.Kind.MEETING, Event.Kind.GOODS])
WRITTEN_TO = Q(kind__in=[Event.Kind.LETTER, Event.Kind.CONTACT]) | Q(kind=Event.Kind.MAIL, logged_at__isnull=False)
# These two count only as long as staff have not taken them back.
BEYOND_CONTACTED = [Stage.IN_TALKS, Stage.PARTNER, Stage.DECLINED]
MOVED_ON = Q(kind=Event.Kind.STAGE, code__in=BEYOND_CONTACTED, organization__stage__in=BEYOND_CONTACTED)
OFFER_TICKED = Q(kind=Event.Kind.INTEREST) & ~Q(organization__offers=[])
# 0 for a deleted mailing. Given the bare column, SQLite would also read the whole mailing for each reminder.
ITS_MAILING = Coalesce("mailing", 0, output_field=IntegerField())


def reasons(rows: QuerySet[Reminder]) -> dict[int, str]:
    """Why these reminders are not to go, by their ids. One that may go, or that is only `undecided`, is missing."""
    by_this_mailing = Q(by_mailing=OuterRef("mailing"))
    # After a merge, either of its two rows may say so.
    its_rows = Recipient.objects.alias(by_mailing=ITS_MAILING).filter(organization=OuterRef("organization"))
    came_back = _were_sent(by_this_mailing & Q(messages__kind__in=Message.UNDELIVERED))
    # Under the other record of a merge, or before a restore.
    had_it = _were_sent(by_this_mailing & Q(reminder__gte=OuterRef("number")))
    had_another = _were_sent(~by_this_mailing & Q(at__gt=OuterRef("first__at")))
    reason = Case(
        When(organization__in=Organization.objects.closed(), then=Value(Reason.CLOSED)),
        When(organization__stage=Stage.DECLINED, then=Value(Reason.DECLINED)),
        When(_have_answered(), then=Value(ReminderReason.ANSWERED)),
        When(Exists(its_rows.filter(by_this_mailing, gets_reminders=False)), then=Value(Reason.BY_STAFF)),
        When(Q(first__failed=True) | came_back, then=Value(ReminderReason.UNDELIVERED)),
        When(had_it, then=Value(ReminderReason.HAD_IT)),
        When(had_another, then=Value(ReminderReason.OTHER_MAILING)),
        When(_staff_have_written(), then=Value(ReminderReason.WRITTEN_TO)),
        output_field=CharField(),
    )
    return {pk: found for pk, found in rows.values_list("pk", reason) if found}


def undecided() -> Q:
    """The reminders that wait until staff have said whose a message is, or whether it says stop."""
    # Read at once, since they are few: as a subquery, this is nested too deeply for SQLite.
    organizations = set((Message.objects.uncertain() | Message.objects.stops()).values_list("organization", flat=True))
    mailboxes = Contact.objects.filter(organization__in=organizations).values("digest")
    return Q(organization__in=organizations) | Q(first__address_digest__in=mailboxes)


def _have_answered() -> Q:
    """Anyone there, or under another record with the same mailbox: a mailbox is one reader."""
    messages = Message.objects.from_them().filter(is_uncertain=False, seems_stop=False)
    events = Event.objects.filter(IN_TOUCH | MOVED_ON | OFFER_TICKED, message=None)

    def heard_from(organization: OuterRef, since: OuterRef) -> Q:
        wrote = Exists(messages.filter(organization=organization, stored_at__gte=since))
        return Q(wrote) | Q(Exists(events.filter(organization=organization, at__gte=since)))

    others = Contact.objects.filter(digest=OuterRef("first__address_digest"))
    others = others.exclude(organization=OuterRef("organization"))
    others_heard = others.filter(heard_from(OuterRef("organization"), OuterRef(OuterRef("first__at"))))
    return heard_from(OuterRef("organization"), OuterRef("first__at")) | Q(Exists(others_heard))


def _staff_have_written() -> Q:
    """One to one, or as the timeline tells. A stock reminder would look as if we had forgotten that."""
    since = Q(organization=OuterRef("organization"), at__gt=OuterRef("first__at"))
    entries = Event.objects.filter(since, WRITTEN_TO).exclude(code=Event.TAKEN_BACK)
    return Q(Exists(Message.objects.filter(since, kind=Message.Kind.OURS))) | Q(Exists(entries))


def _were_sent(which: Q) -> Q:
    """Such a message, to the organization or to its mailbox."""
    theirs = Q(organization=OuterRef("organization")) | Q(address_digest=OuterRef("first__address_digest"))
    return Q(Exists(Outgoing.objects.alias(by_mailing=ITS_MAILING).filter(theirs, which, failed=False)))
