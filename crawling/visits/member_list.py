"""A federation's member list: one page, read as a source, whose entries are offered for import."""

from crawling.directories import members, searches
from crawling.gate.answer import NotRead
from crawling.gate.gate import Gate
from crawling.models import Visit
from crawling.queue import claims
from crawling.reasons import Reason
from crawling.visits.sources import open_source
from organizations import covering
from organizations.values.websites import host_of

MAX_MEMBERS = 5000


def visit(visit: Visit, gate: Gate) -> None:
    answer = open_source(gate, visit.url)
    entries = (members.in_html if answer.is_html else members.in_text)(answer.text, answer.url)
    with claims.finishing(visit):
        if covering.forbids_reading(answer.url):
            raise NotRead(Reason.OBJECTION, answer.url)
        if answer.truncated or len(entries) > MAX_MEMBERS:  # half a list would pass for the whole
            searches.fail(visit.directory_search, "too_long")
        elif entries:
            searches.offer(visit.directory_search, entries, host_of(answer.url), answer.url)
        else:
            searches.fail(visit.directory_search, "no_list")
