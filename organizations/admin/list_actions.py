"""What can be done to many organizations at once."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpResponse
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from betfrika.lib.admin import PagesAdmin, StaffRequest
from crawling.queue import dispatch
from organizations import records
from organizations.admin.list_forms import FollowUpForm, HandoverForm, PriorityForm, StageForm, TagForm, UntagForm
from organizations.admin.list_selection import Selection, ask
from organizations.models import Tag
from organizations.outreach import handover, relationship


@admin.action(description=_("Read the websites now"), permissions=["change"])
def visit_now(model_admin: PagesAdmin, request: StaffRequest, selection: Selection) -> None:
    selected = selection.count()
    count = dispatch.visit_now(selection, request.user)
    if count:
        text = ngettext("%(count)s website is next in line.", "%(count)s websites are next in line.", count)
        messages.success(request, text % {"count": count})
    if left := selected - count:
        text = ngettext(
            "%(count)s organization has no website that we may read.",
            "%(count)s organizations have no website that we may read.",
            left,
        )
        messages.warning(request, text % {"count": left})


@admin.action(description=_("Add a tag…"), permissions=["change"])
def add_tag(model_admin: PagesAdmin, request: StaffRequest, selection: Selection) -> HttpResponse | None:
    form = TagForm(_answer(request))
    if not form.is_valid():
        return ask(model_admin, request, selection, gettext("Add a tag"), form=form, tags=Tag.objects.all())
    name = form.cleaned_data["name"]
    tag = Tag.objects.filter(name__iexact=name).first() or Tag.objects.get_or_create(name=name)[0]
    _report(request, records.tag(selection, tag))
    return None


@admin.action(description=_("Remove a tag…"), permissions=["change"])
def remove_tag(model_admin: PagesAdmin, request: StaffRequest, selection: Selection) -> HttpResponse | None:
    form = UntagForm(_answer(request))
    if not form.is_valid():
        return ask(model_admin, request, selection, gettext("Remove a tag"), form=form)
    _report(request, records.untag(selection, form.cleaned_data["tag"]))
    return None


@admin.action(description=_("Hand over to…"), permissions=["change"])
def assign(model_admin: PagesAdmin, request: StaffRequest, selection: Selection) -> HttpResponse | None:
    form = HandoverForm(_answer(request), initial={"owner": request.user})
    if not form.is_valid():
        return ask(model_admin, request, selection, gettext("Hand over to a colleague"), form=form)
    _report(request, handover.hand_over(selection, form.cleaned_data["owner"], request.user, form.cleaned_data["note"]))
    return None


@admin.action(description=_("Set the stage…"), permissions=["change"])
def set_stage(model_admin: PagesAdmin, request: StaffRequest, selection: Selection) -> HttpResponse | None:
    return _set(model_admin, request, selection, gettext("Set the stage"), StageForm(_answer(request)))


@admin.action(description=_("Set the follow-up…"), permissions=["change"])
def set_follow_up(model_admin: PagesAdmin, request: StaffRequest, selection: Selection) -> HttpResponse | None:
    return _set(model_admin, request, selection, gettext("Set the follow-up"), FollowUpForm(_answer(request)))


@admin.action(description=_("Set the priority…"), permissions=["change"])
def set_priority(model_admin: PagesAdmin, request: StaffRequest, selection: Selection) -> HttpResponse | None:
    return _set(model_admin, request, selection, gettext("Set the priority"), PriorityForm(_answer(request)))


def _set(
    model_admin: PagesAdmin, request: StaffRequest, selection: Selection, title: str, form: forms.Form
) -> HttpResponse | None:
    if not form.is_valid():
        return ask(model_admin, request, selection, title, form=form)
    _report(request, relationship.update_many(selection, request.user, form.cleaned_data))
    return None


def _answer(request: StaffRequest) -> Any:
    return request.POST if "apply" in request.POST else None


def _report(request: StaffRequest, count: int) -> None:
    text = ngettext("%(count)s organization was changed.", "%(count)s organizations were changed.", count)
    messages.success(request, text % {"count": count})
