"""A look at robots.txt alone, before an organization's text goes to the model."""

from crawling.gate.gate import Gate
from crawling.models import Visit


def visit(visit: Visit, gate: Gate) -> None:
    gate.robots(visit.url)
