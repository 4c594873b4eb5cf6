import io

from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from betfrika.celery import wake
from betfrika.workbench.pages import PagesAdmin, StaffRequest, view
from crawling import workers
from organizations.lists import importing, preview, reading, tasks, undoing
from organizations.lists.forms import SettingsForm, UploadForm
from organizations.models.lists import Import

MAY_SEE, MAY_IMPORT = "organizations.view_import", "organizations.add_import"
ROWS_PER_PAGE = 25
State = Import.State


@admin.register(Import)
class ImportAdmin(PagesAdmin):
    list_display = ["label", "state", "total", "added", "user", "created_at"]
    list_select_related = ["user"]
    ordering = ["-pk"]
    search_fields = ["label"]
    actions = None
    list_before_template = "lists/imports_lead.html"

    @admin.display(description=_("new organizations"))
    def added(self, upload: Import) -> int | None:
        return upload.counts.get("new", 0) if upload.state in (State.DONE, State.STOPPED) else None

    def has_change_permission(self, request: HttpRequest, obj: Import | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Import | None = None) -> bool:
        return False

    @view("add/", MAY_IMPORT, methods=["GET", "POST"])
    def add(self, request: StaffRequest) -> HttpResponse:
        form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
        if form.is_valid():
            return _on_to(importing.draft(form.cleaned_data["table"], form.cleaned_data["label"], user=request.user))
        limits = {
            "rows": reading.MAX_ROWS,
            "megabytes": reading.MAX_MEGABYTES,
            "bytes": reading.MAX_BYTES,
            "pasted": settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
            "too_large": reading.too_large(),
        }
        return self.render(request, "lists/upload.html", _("Import a list"), form=form, limits=limits)

    @view("<int:pk>/change/", MAY_SEE)
    def change(self, request: StaffRequest, pk: int) -> HttpResponse:
        upload = get_object_or_404(Import, pk=pk)
        return self.show(request, upload, SettingsForm(upload))

    @view("<int:pk>/progress/", MAY_SEE)
    def progress(self, request: StaffRequest, pk: int) -> HttpResponse:
        upload = Import.objects.filter(pk=pk, state__in=Import.BUSY).first()
        if not upload:
            return HttpResponse(headers={"HX-Refresh": "true"})
        no_worker = not upload.position and not workers.alive().exists()
        return self.render(request, "lists/progress.html", "", upload=upload, no_worker=no_worker)

    @view("<int:pk>/confirm/", MAY_IMPORT, methods=["POST"])
    def confirm(self, request: StaffRequest, pk: int) -> HttpResponse:
        """Only what was previewed is imported: after any change, the preview comes first."""
        upload = get_object_or_404(Import, pk=pk)
        form = SettingsForm(upload, request.POST)
        if not form.is_valid():
            return self.show(request, upload, form)
        if form.has_changed():
            importing.check_again(upload, **form.cleaned_data)
            if "start" in request.POST and not upload.started_at:
                messages.info(request, gettext("The preview now shows your changes. Nothing is imported yet."))
        elif "start" in request.POST:
            importing.start(upload, request.user)
        return _on_to(upload)

    @view("<int:pk>/discard/", MAY_IMPORT, methods=["POST"])
    def discard(self, request: StaffRequest, pk: int) -> HttpResponse:
        if Import.objects.filter(pk=pk, started_at=None).delete()[0]:
            messages.success(request, gettext("The list was discarded. Nothing was imported."))
        return redirect("admin:organizations_import_changelist")

    @view("<int:pk>/undo/", MAY_IMPORT, methods=["GET", "POST"])
    def undo(self, request: StaffRequest, pk: int) -> HttpResponse:
        upload = get_object_or_404(Import, pk=pk)
        if request.method == "POST":
            undoing.start(upload)
            return _on_to(upload)
        return self.render(request, "lists/undo.html", _("Undo this import"), original=upload, upload=upload)

    @view("<int:pk>/mend/", MAY_SEE)
    def mend(self, request: StaffRequest, pk: int) -> FileResponse:
        upload = get_object_or_404(Import, pk=pk)
        if not _may_download(request, upload):
            raise PermissionDenied
        file = io.BytesIO()
        preview.write_rows_to_mend(upload, file)
        file.seek(0)
        return FileResponse(file, as_attachment=True, filename=f"import-{upload.pk}.xlsx")

    def show(self, request: StaffRequest, upload: Import, form: SettingsForm) -> HttpResponse:
        context = {"original": upload, "upload": upload, "days": importing.ROWS_KEPT.days}
        if upload.state in Import.BUSY:
            return self.render(request, "lists/busy.html", upload.label, **context)
        shown = request.GET.get("show", "")
        page = Paginator(preview.rows(upload, shown), ROWS_PER_PAGE).get_page(request.GET.get("page"))
        context |= {
            "figures": preview.figures(upload),
            "shown": shown,
            "page": page,
            "rows": list(preview.describe(upload, page)),
            "download": _may_download(request, upload) and preview.to_mend(upload).exists(),
        }
        if upload.state != State.DRAFT:
            return self.render(request, "lists/result.html", upload.label, **context)
        columns = list(zip(form.columns, preview.samples(upload), strict=True))
        return self.render(request, "lists/preview.html", upload.label, form=form, columns=columns, **context)


def _on_to(upload: Import) -> HttpResponse:
    if upload.state in Import.BUSY:
        wake(tasks.run_imports)
    return redirect(upload)


def _may_download(request: StaffRequest, upload: Import) -> bool:
    """The rows are unmasked, so they are for the person who has the list already."""
    return upload.user_id in (request.user.pk, None) and request.user.has_perm(MAY_IMPORT)
