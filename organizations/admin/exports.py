import tempfile
from collections.abc import Iterator
from itertools import chain
from typing import cast

from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.utils.http import content_disposition_header
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_GET

from betfrika.lib.admin import ReadOnlyAdmin, StaffRequest
from organizations.exports import exporting, formats
from organizations.models import Organization
from organizations.models.lists import Export
from organizations.outreach import door

ROWS_PER_PAGE = 100
BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not read a CSV file as UTF-8


@admin.action(description=_("Export to Excel (XLSX)"), permissions=["export"])
def export_xlsx(
    modeladmin: admin.ModelAdmin, request: HttpRequest, selection: QuerySet[Organization]
) -> FileResponse | None:
    return _workbook(request, selection, with_people=False)


@admin.action(description=_("Export to Excel with partner contacts (personal data)"), permissions=["export"])
def export_with_people(
    modeladmin: admin.ModelAdmin, request: HttpRequest, selection: QuerySet[Organization]
) -> FileResponse | None:
    return _workbook(request, selection, with_people=True)


def _workbook(request: HttpRequest, selection: QuerySet[Organization], with_people: bool) -> FileResponse | None:
    if not (records := _records(request, selection, "xlsx", with_people)):
        return None
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    formats.write_xlsx(records, file, with_people)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=_filename("xlsx"))


@admin.action(description=_("Export to CSV"), permissions=["export"])
def export_csv(
    modeladmin: admin.ModelAdmin, request: HttpRequest, selection: QuerySet[Organization]
) -> StreamingHttpResponse | None:
    if not (records := _records(request, selection, "csv")):
        return None
    return StreamingHttpResponse(
        chain([BYTE_ORDER_MARK], formats.as_csv_in_words(records)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, _filename("csv"))},
    )


def _records(
    request: HttpRequest, selection: QuerySet[Organization], format: str, with_people: bool = False
) -> Iterator[exporting.ExportedRecord] | None:
    if not door.open_organizations().filter(pk__in=selection.values("pk")).exists():
        messages.warning(request, gettext("Nothing to export: these organizations have objected or are restricted."))
        return None
    return exporting.records(exporting.begin(format, cast(User, request.user)), selection, with_people)


def _filename(format: str) -> str:
    return f"betfrika-{timezone.localdate().isoformat()}.{format}"


@admin.register(Export)
class ExportAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "taken_by", "count", "format"]
    search_fields = ["taken_by"]
    actions = None
    list_before_template = "organizations/exports/lead.html"

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("<int:pk>/change/", view(self.change), name="organizations_export_change"),
            *super().get_urls(),
        ]

    @method_decorator([permission_required("organizations.view_export", raise_exception=True), require_GET])
    def change(self, request: StaffRequest, pk: int) -> HttpResponse:
        export = get_object_or_404(Export, pk=pk)
        entries = export.entries.select_related("organization").order_by("pk")
        return self.render(
            request,
            "organizations/exports/export.html",
            export,
            original=export,
            export=export,
            people=export.people.count(),
            page=Paginator(entries, ROWS_PER_PAGE).get_page(request.GET.get("page")),
            objected=Organization.objects.objected().filter(exported__export=export).distinct()[:ROWS_PER_PAGE],
        )
