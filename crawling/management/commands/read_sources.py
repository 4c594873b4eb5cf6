import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from betfrika import clock
from betfrika.lib import commands
from crawling.queue.commands import make_visit
from crawling.visits import sources
from crawling.visits.sources import ShownSource, show
from organizations.models import Organization
from organizations.redacting import Mask
from organizations.values.text import fold
from organizations.values.websites import normalize_website


class Command(commands.Command):
    help = "Read single pages about an organization, and show the passages that name it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("urls", nargs="+", metavar="URL")
        parser.add_argument("--name", required=True, help="the organization's name")
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *args: Any, urls: list[str], name: str, as_json: bool, **options: Any) -> None:
        if faulty := [url for url in urls if not normalize_website(url)]:
            raise CommandError(_("%(text)s is not the address of a website.") % {"text": faulty[0]})
        clock.recover()
        organization = _listed_as(name)
        visit = make_visit(sources.request(list(map(normalize_website, urls)), organization))
        mask, city = Mask(organization), organization.city if organization else ""
        shown = [show(source, mask, name, city) for source in visit.sources.select_related("page")]
        if not organization:  # it belongs on no record
            visit.sources.all().delete()
            visit.pages.all().delete()
        if as_json:
            report = {"sources": [_entry(url, one) for url, one in zip(urls, shown, strict=True)]}
            self.stdout.write(json.dumps(report, ensure_ascii=False, indent=2))
            return
        for one in shown:
            self.stdout.write(f"{one.source.url}  {one.title}".rstrip())
            for line in one.passages or [one.reason or _("No passage names the organization.")]:
                self.stdout.write(f"    {line}")


def _listed_as(name: str) -> Organization | None:
    """A name that several bear could be that of one who objected, so such a one is taken first."""
    namesakes = Organization.objects.filter(sort_name=fold(name.strip()))
    closed = namesakes.exclude(pk__in=namesakes.active()).first()
    return closed or (namesakes.first() if namesakes.count() == 1 else None)


def _entry(url: str, shown: ShownSource) -> dict[str, Any]:
    return {"url": url} | {name: getattr(shown, name) for name in ("status", "reason", "title", "text", "passages")}
