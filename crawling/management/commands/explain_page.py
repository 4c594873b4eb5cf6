from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _
from w3lib.encoding import html_to_unicode

from betfrika.lib import commands
from crawling.explaining import explain, stored_pages
from organizations.models import Organization
from organizations.values.keys import enclosing_scopes
from organizations.values.websites import normalize_website


class Command(commands.Command):
    help = "Show each value of one page with its features, their weights and the verdict. It contacts no site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("url", metavar="URL", help="a page of a listed organization's website")
        parser.add_argument("--saved", type=Path, metavar="FILE", help="the page as a browser saved it")

    def handle(self, *args: Any, url: str, saved: Path | None, **options: Any) -> None:
        if not (address := normalize_website(url)):
            raise CommandError(_("%(text)s is not the address of a website.") % {"text": url})
        listed = Organization.objects.filter(scope__in=enclosing_scopes(address))
        organization = max(listed, key=lambda one: len(one.scope), default=None)
        if not organization:
            raise CommandError(_("No organization on the list has this website."))
        if not listed.active().filter(pk=organization.pk).exists():
            raise CommandError(_("Someone has objected, or the record is restricted."))
        try:
            own_copy = html_to_unicode(None, saved.read_bytes())[1] if saved else ""
        except OSError as error:
            raise CommandError(error) from None
        pages, address = stored_pages(organization, address, own_copy)
        if address not in pages:
            advice = _("No copy of this page is stored. Have the site read first, or give a saved copy with --saved.")
            raise CommandError(" ".join([advice, *pages]))
        self.stdout.write("\n".join(explain(organization, pages, address)) or _("The page gives no contact detail."))
