"""Move the judge's weights as far as labelled sites justify.

    python -m tools.fit_weights [--write] [FILE.toml …]

Without files it takes the labelled sites of the tests. It first measures by leaving sites out: each fifth of them is
judged with weights that were fitted on the others. That figure is honest only for sites that the table has never been
fitted on, so give it new ones. `--write` then fits on all of them and rewrites the table.
"""

import argparse
import csv
import math
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from organizations.values import judge
from tests.crawling.extract import labelled

Weights = dict[tuple[str, str], float]  # by feature and column

FOLDS = 5
ROUNDS = 40
STIFFNESS = 3.0  # how strongly a weight is held at what the table says now
LIGHTEST = 0.1  # a feature never changes sides, so that its reason stays true
COST = {"ours": 1.0, "other": 1.0, "personal": 5.0}  # of misjudging a value with this label


class Example(NamedTuple):
    site: int
    kind: str
    features: set[str]
    label: str  # "ours", "personal" or "other"


def fit(examples: list[Example]) -> Weights:
    """A logistic regression that starts from the table, one weight at a time."""
    start = {(name, column): w for name, row in judge.FEATURES.items() for column, w in row.weights.items()}
    weights = dict(start)
    examples = [one for one in examples if not judge.vetoes_of(one.kind, one.features)]
    scores = [score(one, weights) for one in examples]
    having = defaultdict(list)
    for index, one in enumerate(examples):
        for cell in _cells(one):
            having[cell].append(index)
    for _ in range(ROUNDS):
        for cell, indexes in having.items():
            slope, curve = STIFFNESS * (weights[cell] - start[cell]), STIFFNESS
            for index in indexes:
                label, chance = examples[index].label, 1 / (1 + math.exp(-scores[index]))
                slope += COST[label] * (chance - (label == "ours"))
                curve += COST[label] * chance * (1 - chance)
            moved = _on_its_side(cell[0], weights[cell] - slope / curve, start[cell])
            for index in indexes:
                scores[index] += moved - weights[cell]
            weights[cell] = moved
    return weights


def _on_its_side(feature: str, weight: float, start: float) -> float:
    if feature == "start":
        return weight
    return max(weight, LIGHTEST) if start > 0 else min(weight, -LIGHTEST) if start < 0 else 0


def _cells(example: Example) -> list[tuple[str, str]]:
    return [(name, judge.COLUMNS[example.kind]) for name in judge.weights_of(example.kind, example.features)]


def score(example: Example, weights: Weights) -> float:
    if judge.vetoes_of(example.kind, example.features):
        return -math.inf
    return sum(weights[cell] for cell in _cells(example))


def scores_when_left_out(examples: list[Example]) -> list[float]:
    fitted = [fit([one for one in examples if one.site % FOLDS != fold]) for fold in range(FOLDS)]
    return [score(one, fitted[one.site % FOLDS]) for one in examples]


def write(weights: Weights) -> None:
    """With aligned columns, for people to read."""
    header, *rows = csv.reader(judge.TABLE.read_text(encoding="utf-8").splitlines(), skipinitialspace=True)
    for row in rows:
        for index, column in enumerate(header):
            if (row[0], column) in weights:
                row[index] = f"{weights[row[0], column]:+.1f}"
        row[-1] = '"{}"'.format(row[-1].replace('"', '""')) if "," in row[-1] or row[-1][0] == '"' else row[-1]
    widths = [max(len(row[index]) for row in [header, *rows]) + 2 for index in range(len(header) - 1)]
    lines = [
        "".join(f"{cell},".ljust(width) for cell, width in zip(row, widths, strict=False)) + row[-1]
        for row in [header, *rows]
    ]
    judge.TABLE.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _report(title: str, examples: list[Example], scores: Iterable[float]) -> None:
    exported = [one.label for one, score in zip(examples, scores, strict=True) if score >= judge.OURS_FROM]
    right, wanted = exported.count("ours"), sum(one.label == "ours" for one in examples)
    print(f"{title}: precision {right}/{len(exported)}, recall {right}/{wanted}, {exported.count('personal')} personal")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    examples = [
        Example(number, candidate.value.kind, candidate.features, labelled.label_of(candidate.value, site))
        for number, site in enumerate(labelled.sites(*options.files))
        for candidate in labelled.candidates(site)
    ]
    table = fit([])
    _report("The table as it is", examples, (score(one, table) for one in examples))
    _report("Fitted, leaving sites out", examples, scores_when_left_out(examples))
    if options.write:
        write(fit(examples))


if __name__ == "__main__":
    main()
