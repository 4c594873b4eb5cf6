"""The visits are put in line here, and made by the worker within a minute of the demo's start."""

from crawling.directories import searches
from crawling.models.checks import DirectorySearch
from crawling.visits import check, sources
from demo import inspection
from organizations.models import Organization


def fill() -> None:
    organization = Organization.objects.get(scope=inspection.CHECKED)
    check.request(organization.website, organization, full=True)
    sources.request(inspection.SOURCES, organization)
    searches.request_member_list(inspection.MEMBER_LIST, None, Organization.Kind.REUSE_CENTER, "FR")
    DirectorySearch.objects.create(kind=Organization.Kind.CHURCH, place="Liège", country="BE")
    DirectorySearch.objects.create(kind=Organization.Kind.REUSE_CENTER, place="Hesse", country="DE")
    searches.run_waiting()
