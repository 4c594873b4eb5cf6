"""What `sending` asks and tells about the first e-mail that a mailing sends to each recipient."""

from django.db.models import QuerySet

from organizations.models.outreach import Mailing, Recipient
from organizations.outreach import mailings, outgoing, working_hours
from organizations.outreach.approach import Approach, assess_one

State = Recipient.State


def ready(mailing: Mailing) -> QuerySet[Recipient]:
    rows = mailing.recipients.filter(state=State.WAITING)
    if mailing.state != Mailing.State.SENDING:
        return rows.none()
    return working_hours.at_work(rows) if mailing.keeps_hours else rows


def check(row: Recipient) -> Approach | None:
    """If it may still be e-mailed. Otherwise it gets its next step."""
    if approach := assess_one(row.organization_id, row.mailing):
        mailings.place(row, approach).save()
    return approach if row.state == State.WAITING else None


def note_sent(row: Recipient, code: str) -> None:
    outgoing.note_contacted(row, code=code)
    if row.state == State.SENT and row.outgoing:
        outgoing.plan_reminder(row, row.outgoing)
