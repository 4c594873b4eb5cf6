"""The judge's sums for one value, as lines for a terminal."""

from collections.abc import Iterator

from crawling.extract.candidates import Candidate
from organizations.values import judge
from organizations.values.types import Verdict

OURS, DOUBTFUL, PERSONAL, DROPPED = "the organization's", "to review", "a person's", "dropped"
MAX_SHOWN = 50  # characters of one line


def explained(candidate: Candidate) -> Iterator[str]:
    kind, features = candidate.value.kind, candidate.features
    weights, vetoes = judge.weights_of(kind, features), judge.vetoes_of(kind, features)
    basis = f"score {sum(weights.values()):+.1f}, exported above {judge.OURS_FROM:+.1f} if there is no veto"
    yield f"{candidate.value.text}: {outcome_of(judge.judge(kind, features))} ({basis})"
    for words_read in dict.fromkeys(item.words_read for item in candidate.evidence if item.words_read):
        yield "  read: " + " / ".join(text[-MAX_SHOWN:] for text in words_read if text)
    heaviest_first = sorted(weights, key=lambda name: -abs(weights[name]))
    for name, weight in (vetoes | {name: f"{weights[name]:+.1f}" for name in heaviest_first}).items():
        yield f"  {weight:>8}  {name:<28}{judge.FEATURES[name].meaning}"


def outcome_of(verdict: Verdict | None) -> str:
    if verdict is None:
        return DROPPED
    return DOUBTFUL if verdict.doubtful else PERSONAL if verdict.personal else OURS
