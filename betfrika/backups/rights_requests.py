"""The ledger's part for rights requests: one that was confirmed stays so, and one that was closed stays closed."""

from typing import Any

from betfrika.backups import identity
from organizations.models.lists import Export
from privacy import notices
from privacy.models import RightsRequest
from privacy.rights import cases, restriction

PROOF = [
    "token", "kind", "state", "about_mailbox", "email_digest", "language", "created_at", "due_on", "extended",
    "confirmed_at", "erased_at", "closed_at", "is_restricting", "restricted_values", "recipients_told_at",
]  # fmt: skip
CONTENTS = ["email", "details", "approved_at", "edited_notes"]


def read(in_full: bool) -> list[dict[str, Any]]:
    return [_written(case, in_full) for case in RightsRequest.objects.exclude(state=RightsRequest.State.UNCONFIRMED)]


def replay(fields: dict[str, Any], organizations: list[Any], exports: list[Any], corrections: list[Any]) -> None:
    """It sends no mail: the requester has had ours."""
    case, is_new = RightsRequest.objects.get_or_create(token=fields["token"], defaults=fields)
    if case.is_restricting and fields["closed_at"] and not fields["is_restricting"]:
        restriction.end(case, None)
    itself = RightsRequest.objects.filter(pk=case.pk)
    if is_new or _is_later(fields, case):
        itself.update(**fields)
        case.refresh_from_db()
        case.organizations.add(*(one for known_by in organizations for one in identity.organizations(*known_by)))
        cases.note_exports(case, Export.objects.filter(created_at__in=exports).values_list("pk", flat=True))
        if case.closed_at:
            for notice in case.notices.filter(sent_at=None):
                notices.withdraw(notice)
            cases.drop_contents(case)
        else:
            cases.suspend(case)
            _propose_again(case, corrections)
    if fields["recipients_told_at"]:
        itself.update(recipients_told_at=fields["recipients_told_at"])


def _written(case: RightsRequest, in_full: bool) -> dict[str, Any]:
    proposed = case.corrections.all() if in_full else []
    return {
        "fields": {name: getattr(case, name) for name in PROOF + (CONTENTS if in_full else [])},
        "organizations": [identity.known_by(one) for one in case.organizations.all()],
        "exports": list(cases.exports_to_recall(case).values_list("created_at", flat=True)),
        "corrections": [
            (identity.known_by(one.organization), one.field, one.contact.digest if one.contact else "", one.text)
            for one in proposed
        ],
    }


def _is_later(fields: dict[str, Any], case: RightsRequest) -> bool:
    """A file may be older than the database. What comes with its contents is from the database that was replaced."""
    is_further = bool(fields["closed_at"]) or case.state == RightsRequest.State.UNCONFIRMED
    return not case.closed_at and (is_further or "email" in fields)


def _propose_again(case: RightsRequest, corrections: list[Any]) -> None:
    for known_by, field, replaced, text in corrections if not case.corrections.exists() else []:
        if organization := identity.organizations(*known_by).first():
            contact = organization.contacts.filter(digest=replaced).first()
            case.corrections.create(organization=organization, field=field, contact=contact, text=text)
