"""The table of country rules, and the page on which the privacy officer decides."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_GET, require_POST

from betfrika.celery import wake
from betfrika.lib.admin import PagesAdmin, StaffRequest, id_in
from organizations import tasks
from organizations.countries import country_choices
from organizations.models.country_rule import CountryRule
from organizations.models.outreach import Mailing
from organizations.outreach import decisions, mailings
from organizations.outreach.country_law import KNOWN
from organizations.outreach.decisions import Question

Channel = CountryRule.Channel


class DecisionForm(forms.Form):
    country = forms.ChoiceField(choices=country_choices)
    channel = forms.ChoiceField(choices=Channel.choices)
    answer = forms.ChoiceField(choices=CountryRule.Rule.choices)


@admin.register(CountryRule)
class CountryRuleAdmin(PagesAdmin):
    list_display = ["country", "mail_rule", "call_rule", "legal_basis"]
    list_select_related = ["mail_decided_by", "call_decided_by"]
    list_before_template = "organizations/outreach/country_rules.html"
    change_form_before_template = "organizations/outreach/country_rule_form.html"
    fields = ["country", "mail", "call", "basis"]
    radio_fields = {"mail": admin.HORIZONTAL, "call": admin.HORIZONTAL}

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("questions/", view(self.questions), name="organizations_countryrule_questions"),
            path("decide/", view(self.decide), name="organizations_countryrule_decide"),
            *super().get_urls(),
        ]

    def formfield_for_choice_field(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "country":  # Unfold would preselect the first
            kwargs["choices"] = db_field.get_choices()
        else:  # "changed" is to mean: from what the page showed
            kwargs |= {"choices": [*db_field.choices, ("", _("not decided yet"))], "show_hidden_initial": True}
        return super().formfield_for_choice_field(db_field, request, **kwargs)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return dict.fromkeys(Channel.values, CountryRule.Rule.CONSENT) | super().get_changeform_initial_data(request)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["country"] if obj else []

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if rule := context["original"]:
            stored = CountryRule.objects.get(pk=rule.pk)  # a form with an error has written into `rule`
            context["questions"] = [Question(stored, channel) for channel in Channel]
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: Any, rule: CountryRule, form: forms.ModelForm, change: bool) -> None:
        """Only what was changed, so that a colleague's decision about the other channel stands."""
        columns = [name for name in form.changed_data if name not in Channel.values]
        for channel in Channel.values:
            if channel in form.changed_data or not change:
                columns += rule.decide(channel, form.cleaned_data[channel], request.user)
        rule.save(update_fields=columns if change else None)

    @admin.display(description=gettext_lazy("e-mail"), ordering="mail")
    def mail_rule(self, rule: CountryRule) -> str:
        return _answer(Question(rule, Channel.MAIL))

    @admin.display(description=gettext_lazy("phone calls"), ordering="call")
    def call_rule(self, rule: CountryRule) -> str:
        return _answer(Question(rule, Channel.CALL))

    @admin.display(description=gettext_lazy("legal basis"))
    def legal_basis(self, rule: CountryRule) -> str:
        """The officer's own words, or else the provisions that we know of."""
        laws = [Question(rule, channel).law for channel in Channel if getattr(rule, channel)]
        return rule.basis or "; ".join(dict.fromkeys(law.provision for law in laws if law and law.provision))

    @method_decorator([permission_required("organizations.view_countryrule", raise_exception=True), require_GET])
    def questions(self, request: StaffRequest) -> HttpResponse:
        waiting = decisions.waiting(decisions.current_mailings()).countries
        known = {(country, channel): 0 for channel, laws in KNOWN.items() for country in laws}
        asked = decisions.questions(known | dict(waiting))
        return self.render(
            request,
            "organizations/outreach/country_questions.html",
            _("Decide about countries"),
            waiting=[question for question in asked if question.waiting],
            others=[question for question in asked if not question.waiting],
            may_decide=request.user.has_perms(decisions.DECIDE),
        )

    @method_decorator([permission_required(decisions.DECIDE, raise_exception=True), require_POST])
    def decide(self, request: StaffRequest) -> HttpResponse:
        mailing = Mailing.objects.filter(pk=id_in(request.POST.get("mailing", ""))).first()
        form = DecisionForm(request.POST)
        if not form.is_valid():
            messages.error(request, _("Nothing was decided. Reload the page and try again."))
        elif self._record(request, **form.cleaned_data) and mailing:
            _take_up(request, mailing)
        if mailing:
            return redirect("admin:organizations_mailing_change", mailing.pk)
        return redirect("admin:organizations_countryrule_questions")

    def _record(self, request: StaffRequest, country: str, channel: str, answer: str) -> bool:
        rule = decisions.decide(country, channel, answer, request.user)
        stands = CountryRule.Rule(getattr(rule, channel))
        words = {"country": rule, "channel": Channel(channel).label, "rule": stands.label}
        if stands != answer:
            text = _("This was decided meanwhile, and stays: %(country)s, %(channel)s: %(rule)s.")
            advice = _("You can change it under “Country rules”.")
            messages.warning(request, f"{text % words} {advice}")
            return False
        decided = _("Decided: %(country)s, %(channel)s: %(rule)s.") % words
        self.log_change(request, rule, decided)
        messages.success(request, decided)
        return True


def _take_up(request: StaffRequest, mailing: Mailing) -> None:
    """Only for the mailing's own author, who is looking at it. Anyone else would change it behind their back."""
    is_theirs = mailing.author == request.user and request.user.has_perm("organizations.change_mailing")
    if is_theirs and mailing.state != Mailing.State.SENDING:
        mailings.check_again(mailing)
        wake(tasks.send_mailings)
        messages.info(request, _("We have checked the recipients again. Look at the figures before you send or print."))


def _answer(question: Question) -> str:
    return render_to_string("organizations/outreach/country_answer.html", {"question": question})
