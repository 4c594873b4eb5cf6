"""Who takes over from a colleague who has left, and what there is to take over."""

from typing import Any

from django import forms
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from organizations.forms import HandoverNoteField, colleague_name
from organizations.models import Organization
from organizations.models.message import Message
from organizations.outreach.handover import unfinished_mailings

NOBODY = "none"
MAY_DECIDE = ["auth.change_user", "organizations.change_organization"]


def colleagues() -> QuerySet[Any]:
    """Those who can log in and open an organization."""
    return ModelBackend().with_perm("organizations.view_organization").filter(is_staff=True)


def with_work_left() -> QuerySet[User]:
    """The others, as long as something is theirs. They may have been switched off, or taken out of their groups."""
    owns = Exists(Organization.objects.filter(owner=OuterRef("pk")))
    writes = Exists(unfinished_mailings().filter(author=OuterRef("pk")))
    return User.objects.exclude(pk__in=colleagues()).filter(owns | writes).order_by("first_name", "username")


def work_of(leaver: User) -> dict[str, int]:
    theirs = Organization.objects.filter(owner=leaver)
    return {
        gettext("Organizations"): theirs.active().count(),
        gettext("Follow-ups"): theirs.active().exclude(follow_up_on=None).count(),
        gettext("Replies that wait"): Message.objects.to_answer().filter(organization__owner=leaver).count(),
        gettext("Unfinished mailings"): unfinished_mailings().filter(author=leaver).count(),
    }


class SuccessorForm(forms.Form):
    successor = forms.ChoiceField(
        label=_("Who takes over?"),
        help_text=_("Follow-ups and replies that are nobody's are shown on everybody's home page."),
    )
    note = HandoverNoteField()

    def __init__(self, leaver: User, data: Any = None) -> None:
        super().__init__(data)
        if not Organization.objects.active().filter(owner=leaver).exists():  # there is no timeline to hold it
            del self.fields["note"]
        self.offered = {str(user.pk): user for user in colleagues().order_by("first_name", "username")}
        named = [(pk, colleague_name(user)) for pk, user in self.offered.items()]
        self.fields["successor"].choices = [("", "–"), *named, (NOBODY, gettext("nobody"))]  # type: ignore[attr-defined]

    def clean_successor(self) -> User | None:
        return self.offered.get(self.cleaned_data["successor"])
