"""The ready-made groups. Each `migrate` sets their permissions to what stands here."""

from typing import Any

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db.models import Q
from django.utils.translation import gettext_noop

OUTREACH = gettext_noop("Outreach")
PRIVACY_OFFICER = gettext_noop("Privacy officer")
ADMINISTRATOR = gettext_noop("Administrator")
READY_MADE = [OUTREACH, PRIVACY_OFFICER, ADMINISTRATOR]
ADMINISTERED_APPS = ["auth", "crawling", "organizations", "privacy"]
CHANGE_SETTINGS = "betfrika.change_setting"  # the one permission of that app which opens a page

# For each model: what outreach may do, and what the privacy officer may do. An administrator may do everything.
ACTIONS = {
    "organizations.organization": ("view add change export", "view change delete"),
    "organizations.contact": ("view add change", "view change"),
    "organizations.event": ("view", "view"),
    "organizations.tag": ("view add change delete", "view"),
    "organizations.objection": ("view add", "view add change"),
    "organizations.import": ("view add", ""),
    "organizations.duplicate": ("view change", ""),
    "organizations.export": ("", "view"),
    "organizations.mailing": ("view add change delete", "view"),
    "organizations.recipient": ("view", "view"),
    "organizations.message": ("view add change", "view change"),
    "organizations.countryrule": ("view", "view add change delete"),
    "crawling.candidate": ("view change", "view"),
    "crawling.service": ("view", "view"),
    "crawling.call": ("view", "view"),
    "crawling.sitecheck": ("view add", "view"),
    "crawling.source": ("view add", "view"),
    "crawling.directorysearch": ("view add", ""),
    "crawling.visit": ("view", "view"),
    "crawling.page": ("view", "view"),
    "crawling.request": ("view", "view"),
    "privacy.rightsrequest": ("", "view add change"),
}


def granted(group: str) -> set[str]:
    """The permissions of outreach or of the privacy officer, as `has_perm` names them."""
    column = READY_MADE.index(group)
    return {
        model.replace(".", f".{action}_") for model, actions in ACTIONS.items() for action in actions[column].split()
    }


def bring_up_to_date(**signal: Any) -> None:
    for label in [*ADMINISTERED_APPS, "betfrika"]:  # Django may not have got to them yet
        create_permissions(apps.get_app_config(label), verbosity=0)
    settings = Q(content_type__app_label="betfrika", codename="change_setting")
    rows = Permission.objects.filter(Q(content_type__app_label__in=ADMINISTERED_APPS) | settings)
    ids = {
        f"{app}.{codename}": pk for app, codename, pk in rows.values_list("content_type__app_label", "codename", "pk")
    }
    for name in READY_MADE:
        wanted = ids.keys() if name == ADMINISTRATOR else granted(name) & ids.keys()
        Group.objects.get_or_create(name=name)[0].permissions.set([ids[permission] for permission in wanted])
