from collections import Counter
from typing import Any

from betfrika.lib import commands
from crawling import explaining
from crawling.extract.explanation import DOUBTFUL, OURS, PERSONAL
from organizations.contacts import explain_reasons
from organizations.models import Contact

CAVEAT = """Staff decide mostly about what was put before them or looked wrong, so these are no random sample.
A person's values leave the count when they expire."""


class Command(commands.Command):
    help = "Tell from staff's own decisions how often the judge was right about the values on websites."

    def handle(self, *args: Any, **options: Any) -> None:
        decisions = explaining.decisions()
        if not decisions:
            self.stdout.write("Staff have not yet decided about any value from a website.")
            return
        verdicts = [one for one in decisions.elements() if one.outcome != DOUBTFUL]
        right = sum(map(explaining.was_right, verdicts))
        doubts = decisions.total() - len(verdicts)
        self.stdout.write(
            f"Staff agreed with {right} of {len(verdicts)} verdicts, and settled {doubts} that we had doubted."
        )
        for outcome in (OURS, DOUBTFUL, PERSONAL):
            said = Counter(one.decision for one in decisions.elements() if one.outcome == outcome)
            answers = ", ".join(f"{label} {said[decision]}" for decision, label in Contact.Decision.choices)
            self.stdout.write(f"  We said: {outcome} {said.total()}. Staff said: {answers}.")
        mistakes = Counter(one._replace(decision="") for one in decisions.elements() if not explaining.was_right(one))
        if mistakes:
            self.stdout.write("Wrong verdicts and needless doubts, by our strongest reason:")
        for one, count in mistakes.most_common(10):
            kind = Contact.Kind(one.kind).label
            self.stdout.write(f"  {count:>4}  {kind}, {one.outcome}: {explain_reasons([one.reason])}")
        self.stdout.write(CAVEAT)
