"""The import command's way to give the answers that the preview asks for."""

from argparse import ArgumentParser
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from django.core.management.base import CommandError

from organizations.imports import dates, history, history_questions
from organizations.imports.history_words import Accounts
from organizations.models import Organization
from organizations.models.lists import Import
from organizations.models.outreach import PartnerContact

STAGES = [*Organization.Stage.values, history.NO_STAGE]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--stage",
        action="append",
        default=[],
        metavar="WORDS=STAGE",
        help=f"what words in a status column stand for: {', '.join(STAGES)}; * is all other words",
    )
    parser.add_argument("--owner", action="append", default=[], metavar="NAME=ACCOUNT", help="whom a name stands for")
    parser.add_argument("--dates", choices=[dates.DAY_FIRST, dates.MONTH_FIRST], help="how to read 03/11/2026")
    parser.add_argument("--basis", choices=PartnerContact.Basis.values, help="why we may keep the contact persons")
    parser.add_argument("--follow-ups-to", metavar="ACCOUNT", help="who gets the follow-ups that have no owner")


def answer(upload: Import, rows: Iterable[list[str]], options: Mapping[str, Any]) -> None:
    """Fill `upload.history`, or stop with what is still to be answered."""
    accounts = Accounts()
    upload.history = {
        "stage_answers": {text: _stage(stage) for text, stage in map(_pair, options["stage"])},
        "owner_answers": {name: _account(account, accounts) for name, account in map(_pair, options["owner"])},
        "date_answer": options["dates"] or "",
        "basis": options["basis"] or "",
    }
    history_questions.survey(upload, rows)
    if unknown := history_questions.unknown_stage_words(upload):
        raise CommandError(
            f"The list has a status that fits no stage: {history_questions.some_of(unknown)}. "
            f'Add --stage "{unknown[0]}=STAGE" for each, where STAGE is one of {", ".join(STAGES)}; '
            '--stage "*=none" leaves all the rest without a stage.'
        )
    if example := history_questions.unsettled_date(upload):
        raise CommandError(
            f"The date {example} can be read in two ways. Add --dates {dates.DAY_FIRST} or --dates {dates.MONTH_FIRST}."
        )
    if upload.history.get("follow_ups_without_owner"):
        upload.history["follow_ups_to"] = _who_follows_up(options["follow_ups_to"], accounts)


def report(upload: Import) -> Iterator[str]:
    """What was left out for want of an answer."""
    if unknown := history_questions.unknown_owners(upload):
        yield f'Owners that fit no account (--owner "NAME=ACCOUNT" matches them): {", ".join(unknown)}'
    if (count := upload.history.get("people_without_basis")) and not upload.history["basis"]:
        yield f"Contact persons left out, having no basis for keeping them (--basis gives one): {count}"


def _pair(option: str) -> tuple[str, str]:
    text, sign, meaning = option.rpartition("=")
    if not sign:
        raise CommandError(f'"{option}" needs an equals sign, and behind it what it stands for.')
    return " ".join(text.split()).casefold(), meaning.strip()


def _stage(code: str) -> str:
    if code not in STAGES:
        raise CommandError(f"No stage is called {code}. Choose one of {', '.join(STAGES)}.")
    return code


def _account(name: str, accounts: Accounts) -> int:
    if not (pk := accounts.named(name)):
        raise CommandError(f"No single account that is switched on is called {name}.")
    return pk


def _who_follows_up(name: str | None, accounts: Accounts) -> int | None:
    if name:
        return _account(name, accounts)
    if len(accounts.users) > 1:
        raise CommandError("Some follow-ups have no owner, so nobody would see them. Add --follow-ups-to ACCOUNT.")
    return accounts.users[0].pk if accounts.users else None
