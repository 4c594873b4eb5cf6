"""Saving what staff wrote for a mailing, and starting one from another."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from organizations.models import Organization
from organizations.models.outreach import Attachment, Mailing, Reason
from organizations.outreach import attachments, mailings, outgoing, recipients, reminders, wording

COPIED = ["language", "follow_up_days", "includes_partners", "texts", "planned_reminders"]


@transaction.atomic
def save(mailing: Mailing, attachment: Attachment | None = None, *, drop_attachment: bool = False) -> None:
    """Whatever this changes is seen in the preview before anyone gets it."""
    outgoing.take_turn()
    if not (before := Mailing.objects.filter(pk=mailing.pk).first()):
        return
    mailings.pause_first_mails(mailing)
    mailing.save(update_fields=["name", *COPIED])
    if attachment or drop_attachment:
        attachments.replace(mailing, attachment)
    if mailing.planned_reminders != before.planned_reminders:
        reminders.plan_again(mailing)
    if _selected_by(mailing) != _selected_by(before):
        mailings.check_again(mailing)


def _selected_by(mailing: Mailing) -> tuple[bool, bool]:
    return wording.names_town(mailing), mailing.includes_partners


def copy(source: Mailing, mailing: Mailing) -> None:
    """Give the mailing the source's texts, reminders, attachment and settings."""
    for name in COPIED:
        setattr(mailing, name, getattr(source, name))
    mailing.name = Truncator(_("Copy of %(name)s") % {"name": source.name}).chars(200)
    save(mailing, attachments.of(source), drop_attachment=True)


@transaction.atomic
def copy_for_the_same(source: Mailing, user: User) -> Mailing:
    """A new draft to the same organizations. Whoever staff left out is left out of it too."""
    mailing = mailings.create(Organization.objects.filter(pk__in=source.recipients.values("organization")), user)
    left_out = source.recipients.filter(reason=Reason.BY_STAFF).values("organization")
    recipients.leave_out(mailing.recipients.filter(organization__in=left_out))
    copy(source, mailing)
    return mailing
