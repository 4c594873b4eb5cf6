"""What has happened since a mailing's first e-mail that makes a reminder needless or unwelcome."""

from django.db.models import Case, CharField, Exists, IntegerField, OuterRef, Q, QuerySet, Value, When
from django.db.models.functions import Coalesce

from organizations.models import Contact, Event, Organization
from organizations.models.message import Message
from organizations.models.outreach import Outgoing, Reason, Reminder, ReminderReason

Stage = Organization.Stage
IN_TOUCH = Q(kind__in=[Event.Kind.REPLY, Event.Kind.INTEREST, Event.Kind.CALL, Event.Kind.MEETING])
MOVED_ON = Q(kind=Event.Kind.STAGE, code__in=[Stage.IN_TALKS, Stage.PARTNER, Stage.DECLINED])


def reasons(rows: QuerySet[Reminder], *, uncertain_too: bool) -> dict[int, str]:
    """Why these reminders are not to go, by their ids. One that may go is missing.

    `uncertain_too` counts a message of which staff have yet to say whether it is this organization's.
    """
    by_this_mailing = Q(by_mailing=OuterRef("mailing"))
    came_back = _were_sent(by_this_mailing & Q(messages__kind__in=Message.UNDELIVERED))
    # Under the other record of a merge, or before a restore.
    had_it = _were_sent(by_this_mailing & Q(reminder__gte=OuterRef("number")))
    had_another = _were_sent(~by_this_mailing & Q(at__gt=OuterRef("first__at")))
    reason = Case(
        When(organization__in=Organization.objects.closed(), then=Value(Reason.CLOSED)),
        When(organization__stage=Stage.DECLINED, then=Value(Reason.DECLINED)),
        When(_have_answered(uncertain_too), then=Value(ReminderReason.ANSWERED)),
        When(recipient__gets_reminders=False, then=Value(Reason.BY_STAFF)),
        When(Q(first__failed=True) | came_back, then=Value(ReminderReason.UNDELIVERED)),
        When(had_it, then=Value(ReminderReason.HAD_IT)),
        When(had_another, then=Value(ReminderReason.OTHER_MAILING)),
        output_field=CharField(),
    )
    return {pk: found for pk, found in rows.values_list("pk", reason) if found}


def _have_answered(uncertain_too: bool) -> Q:
    """Anyone there, or under another record with the same mailbox: a mailbox is one reader."""
    messages = Message.objects.from_them()
    if not uncertain_too:
        messages = messages.filter(is_uncertain=False)
    events = Event.objects.filter(IN_TOUCH | MOVED_ON, message=None)

    def heard_from(organization: OuterRef, since: OuterRef) -> Q:
        wrote = Exists(messages.filter(organization=organization, stored_at__gte=since))
        return Q(wrote) | Q(Exists(events.filter(organization=organization, at__gte=since)))

    others = Contact.objects.filter(digest=OuterRef("first__address_digest"))
    others = others.exclude(organization=OuterRef("organization"))
    others_heard = others.filter(heard_from(OuterRef("organization"), OuterRef(OuterRef("first__at"))))
    return heard_from(OuterRef("organization"), OuterRef("first__at")) | Q(Exists(others_heard))


def _were_sent(which: Q) -> Q:
    """Such a message, to the organization or to its mailbox."""
    theirs = Q(organization=OuterRef("organization")) | Q(address_digest=OuterRef("first__address_digest"))
    # 0 for a deleted mailing. Given the bare column, SQLite would also read the whole mailing for each reminder.
    sent = Outgoing.objects.alias(by_mailing=Coalesce("mailing", 0, output_field=IntegerField()))
    return Q(Exists(sent.filter(theirs, which, failed=False)))
