"""Move the judge's weights as far as newly labelled sites justify.

    python -m tools.fit_weights [--write] FILE.toml …

Give it sites that the table has never been fitted on. It first measures by leaving sites out: each fifth of them is
judged with weights that were fitted on the others. `--write` then fits on all of them and rewrites the table. The other
labelled sites of the tests hold the weights in place, so that a few new sites cannot undo what many have taught.
"""

import argparse
import csv
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from organizations.values import judge
from tests.crawling.extract import labelled

Weights = dict[tuple[str, str], float]  # by feature and column

FOLDS = 5
ROUNDS = 40
STIFFNESS = 3.0  # how strongly a weight is held at what the table says now
LONGEST_STEP = 0.3  # or a weight overshoots where the table is sure and wrong
LIGHTEST = 0.1  # a feature never changes sides, so that its reason stays true
HOLD = 3.0  # what a known value counts, since the table also rests on real sites that are not in this project
COST = {"ours": 1.0, "other": 1.0, "personal": 5.0}  # of misjudging a value with this label


class Example(NamedTuple):
    site: int
    kind: str
    features: set[str]
    label: str  # "ours", "personal" or "other"


def fit(examples: list[Example], known: Sequence[Example] = ()) -> Weights:
    """A logistic regression that starts from the table, one weight at a time. The `known` should keep their scores."""
    start = {(name, column): w for name, row in judge.FEATURES.items() for column, w in row.weights.items()}
    weights = dict(start)
    examples, known = ([one for one in some if score(one, start) > -math.inf] for some in (examples, known))
    wanted = [float(one.label == "ours") for one in examples] + [_chance(score(one, start)) for one in known]
    costs = [COST[one.label] for one in examples] + [HOLD] * len(known)
    scores = [score(one, weights) for one in [*examples, *known]]
    having = defaultdict(list)
    for index, one in enumerate([*examples, *known]):
        for cell in _cells(one):
            having[cell].append(index)
    for _ in range(ROUNDS):
        for cell, indexes in having.items():
            slope, curve = STIFFNESS * (weights[cell] - start[cell]), STIFFNESS
            for index in indexes:
                chance = _chance(scores[index])
                slope += costs[index] * (chance - wanted[index])
                curve += costs[index] * chance * (1 - chance)
            step = max(-LONGEST_STEP, min(slope / curve, LONGEST_STEP))
            moved = _on_its_side(cell[0], weights[cell] - step, start[cell])
            for index in indexes:
                scores[index] += moved - weights[cell]
            weights[cell] = moved
    return weights


def _chance(score: float) -> float:
    return 1 / (1 + math.exp(-score))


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


def scores_when_left_out(examples: list[Example], known: Sequence[Example] = ()) -> list[float]:
    fitted = [fit([one for one in examples if one.site % FOLDS != fold], known) for fold in range(FOLDS)]
    return [score(one, fitted[one.site % FOLDS]) for one in examples]


def examples_of(sites: list[dict]) -> list[Example]:
    return [
        Example(number, candidate.value.kind, candidate.features, labelled.label_of(candidate.value, site))
        for number, site in enumerate(sites)
        for candidate in labelled.candidates(site)
    ]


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
    exported = [one.label for one, score in zip(examples, scores, strict=True) if score > judge.OURS_FROM]
    right, wanted = exported.count("ours"), sum(one.label == "ours" for one in examples)
    print(f"{title}: precision {right}/{len(exported)}, recall {right}/{wanted}, {exported.count('personal')} personal")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    sites = labelled.sites(*options.files)
    examples, known = examples_of(sites), examples_of([site for site in labelled.sites() if site not in sites])
    table, fitted = fit([]), fit(examples, known)
    _report("These sites, with the table as it is", examples, (score(one, table) for one in examples))
    _report("These sites, each left out of the fit", examples, scores_when_left_out(examples, known))
    _report("The other sites, with the table as it is", known, (score(one, table) for one in known))
    _report("The other sites, after the fit", known, (score(one, fitted) for one in known))
    if options.write:
        write(fitted)


if __name__ == "__main__":
    main()
