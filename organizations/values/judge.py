"""The one judge of whose a value is: a few vetoes, a table of weights, and two thresholds with doubt between them.

It sees nothing but the names of a value's features. Each has a row in `weights.csv`, which says what it means, what it
weighs for each kind of value, and which reason staff are shown for it.
"""

import csv
from collections.abc import Set
from pathlib import Path
from typing import NamedTuple

from organizations.values.types import Verdict

TABLE = Path(__file__).with_name("weights.csv")
# The table's column for each kind of value.
COLUMNS = {
    "email": "email",
    "phone": "phone",
    "address": "address",
    "registration": "register",
    "vat": "register",
    "social": "social",
    "form": "register",
}
OURS_FROM = 0.5  # a score above this is the organization's
DOUBT_FROM = -2.5  # a score below this is surely somebody else's
# The vetoes, which stand in the table in place of a weight. A value with one is never exported, whatever its score.
DROP, PERSONAL, DOUBT = "drop", "personal", "doubt"
# The reasons that say who else it is.
A_PERSON = {"named_after_person", "beside_person", "personal_profile", "private_words"}
A_THIRD_PARTY = {"third_party", "elsewhere"}
MAX_REASONS = 3
WORTH_SAYING = 0.7  # a lighter feature is given as a reason only if it is the strongest


class Feature(NamedTuple):
    reason: str  # a code from organizations/contacts.py; "" if it is not worth telling staff
    weights: dict[str, float]  # by column; it counts for nothing in the others
    vetoes: dict[str, str]  # by column
    meaning: str


def _read_table() -> dict[str, Feature]:
    table = {}
    for row in csv.DictReader(TABLE.read_text(encoding="utf-8").splitlines(), skipinitialspace=True):
        if None in row:
            raise ValueError(f"{TABLE.name}: the meaning of {row['feature']} has a comma, so it needs quotation marks.")
        cells = {column: row[column] for column in COLUMNS.values() if row[column]}
        vetoes = {column: cell for column, cell in cells.items() if cell in (DROP, PERSONAL, DOUBT)}
        weights = {column: float(cell) for column, cell in cells.items() if column not in vetoes}
        table[row["feature"]] = Feature(row["reason"], weights, vetoes, row["meaning"])
    return table


FEATURES = _read_table()


def judge(kind: str, features: Set[str], rank: int = 50) -> Verdict | None:
    """None drops the value as a third party's."""
    vetoes, weights = vetoes_of(kind, features), weights_of(kind, features)
    score = round(sum(weights.values()), 6)  # Pythons differ in the last digit of a sum, which would decide a tie
    if score > OURS_FROM and not vetoes:
        return Verdict(False, _reasons(weights) or ("no_person_nearby",), rank=rank)
    if personal := [name for name, veto in vetoes.items() if veto == PERSONAL]:
        return Verdict(True, _reasons(dict.fromkeys(personal, WORTH_SAYING)))
    if DROP in vetoes.values():
        return None

    against = {name: -weight for name, weight in weights.items()} | dict.fromkeys(vetoes, WORTH_SAYING)
    reasons = _reasons(against) or ("unclear_owner",)
    if score < DOUBT_FROM and not A_PERSON.isdisjoint(reasons):
        return Verdict(True, reasons)
    if score < DOUBT_FROM and reasons[0] in A_THIRD_PARTY:
        return None
    return Verdict(True, reasons, doubtful=True, rank=rank)  # also where nothing says who else it is


def weights_of(kind: str, features: Set[str]) -> dict[str, float]:
    """What each feature adds to the score. "start" is where every value of that kind begins."""
    column = COLUMNS[kind]
    names = sorted({"start", *features})
    return {name: FEATURES[name].weights[column] for name in names if column in FEATURES[name].weights}


def vetoes_of(kind: str, features: Set[str]) -> dict[str, str]:
    column = COLUMNS[kind]
    return {name: FEATURES[name].vetoes[column] for name in sorted(features) if column in FEATURES[name].vetoes}


def _reasons(weights: dict[str, float]) -> tuple[str, ...]:
    """Those of the heaviest features, the strongest first."""
    telling = [name for name, weight in weights.items() if weight > 0 and FEATURES[name].reason]
    telling.sort(key=lambda name: -weights[name])
    strong = [name for name in telling if weights[name] >= WORTH_SAYING] or telling[:1]
    return tuple(dict.fromkeys(FEATURES[name].reason for name in strong))[:MAX_REASONS]
