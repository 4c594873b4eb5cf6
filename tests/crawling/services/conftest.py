import json

import pytest

from crawling.queue import services
from demo.services import model_answer, places_answer, serper_answer
from demo.web import DIRECT
from tests.helpers import run_due_visits

PATHS = {"serper": "/search", "places": "/v1/places:searchText", "anthropic": "/v1/messages"}


class Outside:
    """The three services' stand-ins. A service gets its key when it is given something to answer."""

    def __init__(self, web, settings):
        self.web, self.settings, self.replies = web, settings, {}
        web.serve(DIRECT, self.replies)

    def answer(self, service, reply):
        self.replies[PATHS[service]] = reply
        setattr(self.settings, f"{service.upper()}_API_KEY", "test-key")
        setattr(self.settings, f"{service.upper()}_BASE_URL", self.web.url)

    def finds(self, *results):
        self.answer("serper", serper_answer(list(results)))

    def maps(self, *results):
        self.answer("places", places_answer(list(results)))

    def says(self, description="Gives books away.", **more):
        self.answer(
            "anthropic", model_answer({"description": description, "denomination": None, "origin": None} | more)
        )

    def hits(self, service):
        return [hit for hit in self.web.hits(DIRECT) if hit.path == PATHS[service]]

    def got(self, service):
        return [json.loads(hit.body) for hit in self.hits(service)]

    def work(self, *organizations):
        """Do all that is due, as `crawl` does."""
        for _ in range(20):
            run_due_visits()
            if not services.run_due():
                break
        else:
            pytest.fail("The work does not come to an end")
        for organization in organizations:
            organization.refresh_from_db()


@pytest.fixture
def outside(db, web, settings):
    return Outside(web, settings)
