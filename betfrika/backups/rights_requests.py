"""The ledger's part for rights requests: one that was confirmed stays so, and one that was closed stays closed."""

from typing import Any

from betfrika.backups import identity
from organizations.models import Organization
from organizations.models.lists import Export
from privacy import notices
from privacy.models import RightsRequest
from privacy.rights import cases, restriction

State = RightsRequest.State
PROOF = [
    "token", "kind", "state", "about_mailbox", "email_digest", "language", "created_at", "due_on", "extended",
    "confirmed_at", "erased_at", "closed_at", "is_restricting", "restricted_values", "recipients_told_at",
]  # fmt: skip
CONTENTS = ["email", "details", "approved_at", "edited_notes"]


def read(in_full: bool) -> list[dict[str, Any]]:
    return [_written(case, in_full) for case in RightsRequest.objects.exclude(state=State.UNCONFIRMED)]


def replay(
    fields: dict[str, Any], organizations: list[Any], restricted: list[Any], exports: list[Any], corrections: list[Any]
) -> None:
    """It sends no mail: the requester has had ours."""
    is_in_full = "email" in fields  # then it is from the database that was replaced; a file may be older than ours
    if fields["state"] == State.ERASING and not is_in_full:  # the hashes erase it again; the rest needs a person
        fields = fields | {"state": State.OPEN}
    case, is_new = RightsRequest.objects.get_or_create(token=fields["token"], defaults=fields)
    if case.is_restricting and not fields["is_restricting"] and (is_in_full or fields["closed_at"]):
        restriction.end(case, None)
    itself = RightsRequest.objects.filter(pk=case.pk)
    if is_new or (not case.closed_at and (is_in_full or _is_further(fields, case))):
        itself.update(**fields)
        case.refresh_from_db()
        case.organizations.add(*_found(organizations))
        if case.closed_at:
            for notice in case.notices.filter(sent_at=None):
                notices.withdraw(notice)
            cases.drop_contents(case)
        else:
            cases.suspend(case)
            _propose_again(case, corrections)
    case.restricted_organizations.add(*_found(restricted))
    cases.note_exports(case, Export.objects.filter(created_at__in=exports).values_list("pk", flat=True))
    for name in ("recipients_told_at", "is_restricting", "restricted_values"):
        if fields[name]:
            itself.update(**{name: fields[name]})


def _written(case: RightsRequest, in_full: bool) -> dict[str, Any]:
    proposed = case.corrections.all() if in_full else []
    return {
        "fields": {name: getattr(case, name) for name in PROOF + (CONTENTS if in_full else [])},
        "organizations": [identity.known_by(one) for one in case.organizations.all()],
        "restricted": [identity.known_by(one) for one in case.restricted_organizations.all()],
        "exports": list(cases.exports_to_recall(case).values_list("created_at", flat=True)),
        "corrections": [
            (identity.known_by(one.organization), one.field, one.contact.digest if one.contact else "", one.text)
            for one in proposed
        ],
    }


def _is_further(fields: dict[str, Any], case: RightsRequest) -> bool:
    return bool(fields["closed_at"]) or case.state == State.UNCONFIRMED or (fields["extended"] and not case.extended)


def _found(organizations: list[Any]) -> list[Organization]:
    return [one for known_by in organizations for one in identity.organizations(*known_by)]


def _propose_again(case: RightsRequest, corrections: list[Any]) -> None:
    for known_by, field, replaced, text in corrections if not case.corrections.exists() else []:
        if organization := identity.organizations(*known_by).first():
            contact = organization.contacts.filter(digest=replaced).first()
            case.corrections.create(organization=organization, field=field, contact=contact, text=text)
