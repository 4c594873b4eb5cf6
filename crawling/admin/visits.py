"""What the crawler did, and the text that it stored."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from betfrika.lib.admin import ReadOnlyAdmin
from crawling.models import Page, Visit
from organizations.admin.list_filters import WEBSITE_TONES
from organizations.models import Organization, Sighting
from organizations.redacting import Mask


def readable_pages() -> QuerySet[Page]:
    return Page.objects.unexpired().exclude(organization__in=Organization.objects.closed())


@admin.register(Visit)
class VisitAdmin(ReadOnlyAdmin):
    list_display = ["site", "kind", "outcome", "finished_at"]
    list_filter = ["state", "status", "kind"]
    list_select_related = ["organization"]
    search_fields = ["domain"]
    search_help_text = _("Domain, such as example.org")

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        visit = self.readable_or_404(request, object_id)
        mask = Mask(visit.organization)  # a site check opens accounts that may turn out to be a person's
        return self.render(
            request,
            "crawling/visits/visit.html",
            visit.get_kind_display(),
            original=visit,
            visit=visit,
            tone=WEBSITE_TONES.get(visit.status, ""),
            requests=[(one, mask.note(one.url)) for one in visit.requests.order_by("pk")],
            pages=readable_pages().filter(visit=visit).order_by("pk").defer("text", "packed_html"),
        )

    @admin.display(description=_("website"))
    def site(self, visit: Visit) -> str:
        markup = '<div class="bf-clip">{}<div class="bf-muted bf-small">{}</div></div>'
        return format_html(markup, visit.organization or visit.domain, visit.url)

    @admin.display(description=_("outcome"))
    def outcome(self, visit: Visit) -> str:
        markup = '<div><span class="bf-badge {}">{}</span><div class="bf-muted bf-small">{}</div></div>'
        label = visit.get_status_display() or visit.get_state_display()
        return format_html(markup, WEBSITE_TONES.get(visit.status, ""), label, visit.get_reason_display())


@admin.register(Page)
class PageAdmin(ReadOnlyAdmin):
    list_display = ["url", "organization", "fetched_at", "problem"]
    list_select_related = ["organization"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Page]:
        return readable_pages().defer("text", "packed_html")

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup in ("crashed", "organization")  # never the text, in which a personal value could be guessed at

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        page = self.readable_or_404(request, object_id)
        mask = Mask(page.organization)
        text, html = mask(page.text), page.html
        unshown = Sighting.objects.filter(contact__in=mask.hidden, url=page.url)
        # Markup can spell a value in too many ways to mask it, and nothing is known of a page that crashed.
        withheld = bool(html) and (text != page.text or page.crashed or not page.organization or unshown.exists())
        source = "html" in request.GET and not withheld
        return self.render(
            request,
            "crawling/visits/stored_page.html",
            mask(page.title) or gettext("Stored page"),
            original=page.organization,
            page=page,
            has_html=bool(html),
            withheld=withheld,
            source=source and bool(html),
            text=mask(html) if source and html else text,
        )

    @admin.display(description=_("problem"))
    def problem(self, page: Page) -> str:
        return format_html('<span class="bf-badge bad">{}</span>', _("could not be analysed")) if page.crashed else ""
