"""Letters and the call list, for the organizations in a mailing that get no e-mail."""

import io
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from organizations.countries import country_name
from organizations.exports import exporting
from organizations.exports.formats import write_sheet
from organizations.models.lists import Export
from organizations.models.outreach import Mailing, Recipient, Step
from organizations.outreach import mailings, outgoing, pdf, reach, wording
from organizations.outreach.approach import CHUNK, Approach, assess

BATCH = 100  # letters in one PDF


def awaiting(mailing: Mailing, step: Step) -> QuerySet[Recipient]:
    return mailing.recipients.filter(state=Recipient.State.LEFT_OUT, step=step).order_by("pk")


@transaction.atomic
def make_batch(mailing: Mailing, number: int, user: User | None = None) -> None:
    """Count the next letters as written. Asking for the same number again adds none."""
    outgoing.take_turn()
    if mailing.recipients.filter(batch=number).exists():
        return
    rows = list(awaiting(mailing, Step.LETTER)[:BATCH])
    approaches = assess([row.organization_id for row in rows], mailing)
    for row in rows:
        if not (approach := approaches.pop(row.organization_id, None)):
            row.delete()  # the second row that a merge left
            continue
        if approach.step == Step.MAIL:  # it could be e-mailed by now, but staff chose a letter
            approach.forgo_mail(row.reason)
        mailings.place(row, approach)
        if row.step == Step.LETTER:
            outgoing.record(row, approach)
            row.batch = number
        row.save()
        if row.batch:
            outgoing.note_contacted(row, user)
    mailings.update_state(mailing)


class Batch(NamedTuple):
    number: int
    letters: int
    made_at: datetime
    downloaded: int


def batches(mailing: Mailing) -> list[Batch]:
    printed = mailing.recipients.filter(state=Recipient.State.PRINTED).values_list("batch").order_by("batch")
    figures = Count("pk"), Min("outgoing__at")
    return [Batch(*row) for row in printed.annotate(*figures, downloaded=Count("pk", filter=Q(is_downloaded=True)))]


@transaction.atomic
def take_back(mailing: Mailing, number: int) -> None:
    """The batch was not posted, so its letters can be made again."""
    outgoing.take_turn()
    rows = list(mailing.recipients.filter(batch=number).select_related("event"))
    for row in rows:
        outgoing.take_back(row)
    reach.note_anew([row.organization_id for row in rows])
    mailings.update_state(mailing)


@transaction.atomic
def delete_with_batches(mailing: Mailing) -> None:
    """Letters that nobody has downloaded were never posted, and must not go on counting as sent."""
    for batch in batches(mailing):
        if not batch.downloaded:
            take_back(mailing, batch.number)
    mailing.delete()


def export_batch(mailing: Mailing, number: int, window: str, user: User) -> bytes | None:
    """The door is asked again, so a later download lacks whoever has objected since. None if that leaves nobody."""
    batch = mailing.recipients.filter(batch=number)
    rows = {row.organization_id: row for row in batch.select_related("outgoing", "text").order_by("pk")}
    approaches = [approach for approach in assess(rows).values() if Step.LETTER in approach.ways]
    if not approaches:
        return None
    content = pdf.render((letter(rows[one.organization.pk], one) for one in approaches), window)
    exporting.note(exporting.begin("pdf", user), [approach.organization for approach in approaches])
    batch.update(is_downloaded=True)
    return content


def letter(row: Recipient, approach: Approach) -> pdf.Letter:
    organization, address = approach.organization, approach.ways[Step.LETTER]
    message = wording.compose(row, organization, address)
    day = timezone.localdate(row.outgoing.at if row.outgoing else None)
    return pdf.Letter(wording.address_lines(organization, address, message.language), message, day)


def export_calls(mailing: Mailing, user: User) -> bytes:
    columns = {
        _("Name"): 44,
        _("Town"): 22,
        _("Country"): 16,
        _("Phone number"): 18,
        _("Languages"): 12,
        _("Notes"): 50,
    }
    file = io.BytesIO()
    write_sheet(list(columns), _calls(mailing, exporting.begin("xlsx", user)), file, list(columns.values()))
    return file.getvalue()


def _calls(mailing: Mailing, export: Export) -> Iterator[list[str]]:
    ids = iter(sorted(set(awaiting(mailing, Step.CALL).values_list("organization", flat=True))))
    while chunk := list(islice(ids, CHUNK)):
        approaches = [one for one in assess(chunk, mailing).values() if one.may_take(Step.CALL)]
        exporting.note(export, [approach.organization for approach in approaches])
        for approach in approaches:
            who = approach.organization
            yield [who.name, who.city, country_name(who.country), approach.ways[Step.CALL].text, who.languages]
