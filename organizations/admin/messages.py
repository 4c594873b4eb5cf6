"""The list of messages, and each one's page: staff read it, decide about it and answer it."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import URLPattern, path, reverse
from django.utils.decorators import method_decorator
from django.utils.html import format_html, format_html_join
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from betfrika.lib.admin import ReadOnlyAdmin, StaffRequest, id_in
from organizations import records, search
from organizations.admin.message_forms import MailFileForm, WriteForm
from organizations.admin.message_texts import Shown, shown
from organizations.admin.record import active_or_404, to_record
from organizations.models import KeyMismatch, Organization
from organizations.models.message import OFFICER, Message, MessageQuerySet
from organizations.outreach import one_to_one, relationship
from organizations.outreach.inbox import deciding, filing, matching
from organizations.outreach.one_to_one import Reader

WRITE, DECIDE = "organizations.add_message", "organizations.change_message"
CHANGE_RECORD = "organizations.change_organization"
MOST_CANDIDATES = 8
MOST_IN_CONVERSATION = 10
# What each decision needs besides DECIDE.
NEEDS = {
    "objection": "organizations.add_objection",
    "decline": CHANGE_RECORD,
    "keep_sender": CHANGE_RECORD,
    "object_for_sender": OFFICER,
    "dismiss": OFFICER,
}
# What we may have got wrong about each kind.
CORRECTIONS: dict[str, set[str]] = {
    Message.Kind.REPLY: {"assign", "discard", "automatic"},
    Message.Kind.AUTOMATIC: {"assign", "discard", "personal"},
    Message.Kind.SKIPPED: {"assign", "discard"},
}


class WaitingFilter(admin.SimpleListFilter):
    title, parameter_name = gettext_lazy("waiting"), "waiting"

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, str]]:
        choices = [
            ("me", _("for my answer")),
            ("answer", _("for anybody's answer")),
            ("stop", _("seems to say stop")),
            ("uncertain", _("uncertain whose it is")),
        ]
        return choices + ([("officer", _("for the privacy officer"))] if request.user.has_perm(OFFICER) else [])

    def queryset(self, request: Any, queryset: Any) -> MessageQuerySet:
        choices = {
            None: queryset.all,
            "me": lambda: queryset.to_answer_by(request.user),
            "answer": queryset.to_answer,
            "stop": queryset.stops,
            "uncertain": queryset.uncertain,
            "officer": queryset.for_officer,
        }
        return choices.get(self.value() or None, queryset.none)()


class KindFilter(admin.SimpleListFilter):
    title, parameter_name = gettext_lazy("kind"), "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return list(Message.Kind.choices)

    def queryset(self, request: HttpRequest, queryset: QuerySet[Message]) -> QuerySet[Message]:
        return queryset.filter(kind=self.value()) if self.value() else queryset


@admin.register(Message)
class MessageAdmin(ReadOnlyAdmin):
    change_list_template = "organizations/messages/list.html"
    list_display = ["what", "whose", "state", "at"]
    list_display_links = None
    list_filter = [WaitingFilter, KindFilter]
    list_select_related = ["organization"]
    list_per_page = 30
    ordering = ["-at", "-pk"]
    search_fields = ["organization__name"]
    show_full_result_count = False

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("<int:pk>/decide/", view(self.decide), name="organizations_message_decide"),
            path("<int:pk>/answer/", view(self.answer), name="organizations_message_answer"),
            path("to/<int:person>/", view(self.write), name="organizations_message_write"),
            path("file/<int:organization>/", view(self.add_file), name="organizations_message_add_file"),
            *super().get_urls(),
        ]

    def get_queryset(self, request: Any) -> MessageQuerySet:
        return Message.objects.readable_by(request.user).order_by(*self.ordering)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup in ("waiting", "kind")  # or a hidden value could be guessed at in the texts

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        named = Organization.objects.filter(search.by_name(search_term))
        return queryset.filter(organization__in=named) if search_term.strip() else queryset, False

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        changelist.full_result_count = changelist.result_count  # or the page's title would repeat the count
        waiting = set(Message.objects.filter(pk__in=[row.pk for row in changelist.result_list]).to_answer())
        for row, texts in zip(changelist.result_list, shown(changelist.result_list), strict=True):
            row.texts, row.is_waiting = texts, row in waiting
        return changelist

    @admin.display(description=gettext_lazy("message"))
    def what(self, row: Any) -> str:
        markup = '<div class="bf-clip"><a class="bf-name" href="{}">{}</a><div class="bf-muted bf-small">{}</div></div>'
        who = render_to_string("organizations/messages/who.html", {"texts": row.texts}) if row.texts.who else ""
        return format_html(markup, _page_of(row), row.texts.subject or capfirst(row.get_kind_display()), who)

    @admin.display(description=gettext_lazy("organization"), ordering="organization__sort_name")
    def whose(self, row: Message) -> str | None:
        url = reverse("admin:organizations_organization_change", args=[row.organization_id or 0])
        return format_html('<a href="{}">{}</a>', url, row.organization.name) if row.organization else None

    @admin.display(description=gettext_lazy("kind"), ordering="kind")
    def state(self, row: Any) -> str:
        badges = [
            (row.needs_officer, "warn", _("for the privacy officer")),
            (row.seems_stop, "bad", _("seems to say stop")),
            (row.is_uncertain, "warn", _("uncertain whose it is")),
            (row.is_waiting, "info", _("waiting")),
        ]
        applying = ((tone, label) for applies, tone, label in badges if applies)
        markup = format_html_join(" ", '<span class="bf-badge {}">{}</span>', applying)
        return format_html("<div>{} {}</div>", capfirst(row.get_kind_display()), markup)

    @method_decorator(require_safe)
    def change_view(self, request: Any, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._message_page(request, self.readable_or_404(request, object_id))

    @method_decorator([permission_required(WRITE, raise_exception=True), require_http_methods(["GET", "POST"])])
    def answer(self, request: StaffRequest, pk: int) -> HttpResponse:
        if request.method == "GET":  # as after signing in again
            return redirect("admin:organizations_message_change", pk)
        message = Message.objects.in_use().from_them().filter(pk=pk).first()
        if not (message and (reader := _writer_of(message))):
            return self._not_sent(request)
        form = WriteForm(request.POST, signature=one_to_one.signature(request.user))
        return _send(request, reader, form) or self._message_page(request, message, form)

    @method_decorator([permission_required(WRITE, raise_exception=True), require_http_methods(["GET", "POST"])])
    def write(self, request: StaffRequest, person: int) -> HttpResponse:
        organization = Organization.objects.active().filter(partner_contacts=person).first()
        people = relationship.partner_contacts(organization) if organization else []
        if not (partner := next((one for one in people if one.pk == person), None)):
            if request.method == "POST":
                return self._not_sent(request)
            raise Http404
        reader = Reader(partner.organization, partner.name, partner.email)
        form = WriteForm(request.POST or None, "", one_to_one.signature(request.user), reader.last_written())
        if sent := _send(request, reader, form):
            return sent
        title = _("Write to %(name)s") % {"name": partner.name}
        conversation = _conversation(self.get_queryset(request).filter(organization=organization))
        page = {"reader": reader, "form": form, "organization": organization, "conversation": conversation}
        return self.render(request, "organizations/messages/write.html", title, **page)

    @method_decorator([permission_required(WRITE, raise_exception=True), require_POST])
    def add_file(self, request: StaffRequest, organization: int) -> HttpResponse:
        record = active_or_404(records.merged_into(organization) or organization)
        form = MailFileForm(request.POST, request.FILES)
        if not form.is_valid():
            messages.error(request, str(form.errors["file"][0]))
            return to_record(record.pk)
        try:
            message = filing.file_or_refuse(form.cleaned_data["file"], organization=record, user=request.user)
        except (filing.NotFiled, KeyMismatch) as refusal:
            messages.warning(request, str(refusal))
            return to_record(record.pk)
        if message.needs_officer:
            messages.success(request, _("This message is for the privacy officer, who has been told."))
        elif message.kind == Message.Kind.OBJECTION:
            messages.success(request, _("This message is an objection, which is now recorded."))
        else:
            messages.success(request, _("Added to the timeline."))
        return to_record(record.pk)

    @method_decorator([permission_required(DECIDE, raise_exception=True), require_POST])
    def decide(self, request: StaffRequest, pk: int) -> HttpResponse:
        decision = "assign" if "organization" in request.POST else request.POST.get("decision", "")
        if not request.user.has_perm(NEEDS.get(decision, DECIDE)):
            raise PermissionDenied
        message = self.get_queryset(request).filter(pk=pk).first()
        if not message or decision not in _open_decisions(message, request.user):
            messages.info(request, _("This has been decided already."))
            return redirect(_page_of(message) if message else "admin:organizations_message_changelist")
        try:
            return _carry_out(request, message, decision)
        except KeyMismatch as refusal:
            messages.error(request, str(refusal))
            return redirect(_page_of(message))

    def _message_page(self, request: StaffRequest, message: Message, form: WriteForm | None = None) -> HttpResponse:
        user, (texts,) = request.user, shown([message])
        decisions = _open_decisions(message, user)
        page = {
            "message": message,
            "texts": texts,
            "organization": message.organization,
            "may": {one: True for one in decisions if user.has_perms([DECIDE, NEEDS.get(one, DECIDE)])},
        }
        if message.organization:
            page["conversation"] = _conversation(message.organization.messages.readable_by(user).exclude(pk=message.pk))
        if "assign" in decisions:
            page["candidates"] = _candidates(message, request.GET.get("q", ""))
        if user.has_perm(WRITE) and (reader := _writer_of(message)):
            form = form or WriteForm(None, reader.subject, one_to_one.signature(user), reader.last_written())
            page |= {"reader": reader, "form": form}
        return self.render(request, "organizations/messages/message.html", message.get_kind_display(), **page)

    def _not_sent(self, request: HttpRequest) -> HttpResponse:
        text = request.POST.get("text", "")
        return self.render(request, "organizations/outreach/not_saved.html", _("Not sent"), text=text)


def _open_decisions(message: Message, user: User) -> set[str]:
    """The buttons that its page has, for those who may press them."""
    if not message.organization:
        return {"dismiss", "object_for_sender"} if message.address else {"dismiss"}
    decisions = {"dismiss"} if message.needs_officer else set()
    if message.is_uncertain:
        return decisions | {"assign", "discard"}
    if is_in_use := message.is_in_use():
        decisions |= CORRECTIONS.get(message.kind, set())
    if message.seems_stop:
        return (decisions - {"automatic"}) | {"objection", "decline", "reply"}
    if not is_in_use:
        return decisions
    if message.kind in Message.BY_A_PERSON:
        decisions |= {"objection", "decline"}
    if Message.objects.filter(pk=message.pk).needing_a_person().exists():
        decisions.add("reopen" if message.settled_at else "settle")
    if deciding.sender_as_partner(message, user):
        decisions.add("keep_sender")
    return decisions


def _carry_out(request: StaffRequest, message: Message, decision: str) -> HttpResponse:
    """Gives the page on which work goes on."""
    user = request.user
    next_page: HttpResponse = redirect(_page_of(message))
    match decision:
        case "assign" if "organization" in request.POST:
            organization = active_or_404(id_in(request.POST["organization"]))
            deciding.assign(message, organization, user)
            messages.success(request, _("This message now belongs to %(name)s.") % {"name": organization.name})
        case "discard":
            deciding.discard(message, user)
            messages.success(request, _("The message is removed from here. It stays in the mailbox."))
            next_page = redirect("admin:organizations_message_changelist")
        case "automatic":
            deciding.take_as_automatic(message, user)
            messages.success(request, _("This message now counts as an automatic reply."))
        case "personal":
            deciding.take_as_personal(message, user)
            messages.success(request, _("This message now counts as a reply."))
        case "reply":
            deciding.take_as_reply(message, user)
            messages.success(request, _("This message now counts as a reply."))
        case "decline":
            deciding.take_as_decline(message, user)
            messages.success(request, _("They have declined. Mailings and exports now leave out their addresses."))
        case "objection":
            deciding.take_as_objection(message, user)
            messages.success(request, _("This message is an objection, which is now recorded."))
            next_page = to_record(message.organization_id or 0)
        case "object_for_sender":
            objection = deciding.object_for_sender(message, user)
            next_page = redirect("admin:organizations_objection_change", objection.pk) if objection else next_page
        case "dismiss":
            deciding.dismiss(message, user)
            next_page = redirect("admin:index")
        case "settle":
            deciding.settle(message, user)
        case "reopen":
            deciding.reopen(message)
        case "keep_sender" if person := deciding.sender_as_partner(message, user):
            relationship.save_partner_contact(person)
            messages.success(request, _("%(name)s is now a partner contact.") % {"name": person.name})
    return next_page


def _send(request: StaffRequest, reader: Reader, form: WriteForm) -> HttpResponse | None:
    """None if the form is to be shown again, with what was typed."""
    if not form.is_valid():
        return None
    subject, text, key, seen = (form.cleaned_data[name] for name in ("subject", "text", "key", "seen"))
    try:
        is_sure = one_to_one.send(reader, subject, text, request.user, key, seen)
    except (one_to_one.NotSent, KeyMismatch) as refusal:
        form.add_error(None, str(refusal))
        if isinstance(refusal, one_to_one.Overtaken):  # the page now shows it, so the next click sends
            form.data = request.POST.dict() | {"seen": reader.last_written()}
        return None
    if is_sure:
        messages.success(request, _("Your message is sent."))
    else:
        doubt = _(
            "Your message was perhaps sent: the mail server broke off while it had it. Ask them before you resend."
        )
        messages.warning(request, doubt)
    return to_record(reader.organization.pk)


def _writer_of(message: Message) -> Reader | None:
    if not (message.organization and message.kind in Message.BY_A_PERSON) or message.kind == Message.Kind.WITHHELD:
        return None
    return Reader(message.organization, message.name, message.address, message)


def _conversation(readable: MessageQuerySet) -> list[Shown]:
    """The latest, in the order in which they were written."""
    latest = readable.filter(is_uncertain=False).select_related("organization", "event__user").order_by("-at", "-pk")
    return shown(latest[:MOST_IN_CONVERSATION])[::-1]


def _candidates(message: Message, typed: str) -> list[Organization]:
    """The others whose a message may be: those that staff search for, or that have its address."""
    found = Organization.objects.filter(search.matching(typed)) if typed.strip() else matching.holders(message.address)
    return list(found.active().exclude(pk=message.organization_id or 0).order_by("sort_name")[:MOST_CANDIDATES])


def _page_of(message: Message) -> str:
    return reverse("admin:organizations_message_change", args=[message.pk])
