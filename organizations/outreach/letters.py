"""Letters and the call list, for the organizations in a mailing that get no e-mail."""

import io
from collections.abc import Iterator
from itertools import islice

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from organizations.countries import country_name
from organizations.exports import exporting
from organizations.exports.formats import write_sheet
from organizations.models.lists import Export
from organizations.models.outreach import Mailing, Recipient, Step
from organizations.outreach import mailings, outgoing, pdf, wording
from organizations.outreach.approach import CHUNK, Approach, assess

BATCH = 100  # letters in one PDF


def awaiting(mailing: Mailing, step: Step) -> QuerySet[Recipient]:
    return mailing.recipients.filter(state=Recipient.State.LEFT_OUT, step=step).order_by("pk")


@transaction.atomic
def make_batch(mailing: Mailing, number: int) -> None:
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
        if mailings.place(row, approach).step == Step.LETTER:
            row.state, row.batch, row.outgoing = Recipient.State.PRINTED, number, outgoing.record(mailing, approach)
            outgoing.note_contacted(row.outgoing, mailing)
        row.save()
    if not mailing.recipients.filter(state=Recipient.State.WAITING).exists():
        Mailing.objects.filter(pk=mailing.pk, state=Mailing.State.DRAFT).update(state=Mailing.State.DONE)


def export_batch(mailing: Mailing, number: int, window: str, user: User) -> bytes | None:
    """The door is asked again, so a later download lacks whoever has objected since. None if that leaves nobody."""
    rows = mailing.recipients.filter(batch=number).order_by("pk")
    tokens = dict(rows.values_list("organization", "outgoing__token"))
    approaches = [approach for approach in assess(tokens).values() if Step.LETTER in approach.ways]
    if not approaches:
        return None
    exporting.note(exporting.begin("pdf", user), [approach.organization for approach in approaches])
    return pdf.render((letter(mailing, one, tokens[one.organization.pk]) for one in approaches), window)


def letter(mailing: Mailing, approach: Approach, token: str = wording.SAMPLE_TOKEN) -> pdf.Letter:
    organization, address = approach.organization, approach.ways[Step.LETTER]
    message = wording.compose(mailing, organization, address, token)
    return pdf.Letter(wording.address_lines(organization, address, message.language), message, timezone.localdate())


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
        approaches = [one for one in assess(chunk, mailing).values() if one.step and Step.CALL in one.ways]
        exporting.note(export, [approach.organization for approach in approaches])
        for approach in approaches:
            who = approach.organization
            yield [who.name, who.city, country_name(who.country), approach.ways[Step.CALL].text, who.languages]
