"""Format 1 knew only which fields a person had set. This works out the other sources from what it did record."""

import json
from collections import defaultdict

from django.db import migrations
from django.db.models import F
from django.db.models.functions import Coalesce
from django.utils import timezone

from betfrika.lib.hashing import digest

BATCH = 500
READ_FROM_SITES = ("legal_form", "description", "languages", "no_advertising")
FIELDS = ("name", "kind", "city", "country", "website", "denomination", "origin", *READ_FROM_SITES)


def fill_sources(apps, schema_editor):
    Organization, Imported = (apps.get_model("organizations", name) for name in ("Organization", "Imported"))
    Lookup, Candidate = (apps.get_model("crawling", name) for name in ("Lookup", "Candidate"))
    fingerprints = apps.get_model("organizations", "KeyFingerprint").objects
    key_fits = not fingerprints.exclude(digest=digest("key", "fingerprint")).exists()

    pks = list(Organization.objects.values_list("pk", flat=True))
    for first in range(0, len(pks), BATCH):
        organizations = Organization.objects.in_bulk(pks[first : first + BATCH])
        rows, listed = list(Imported.objects.filter(organization__in=organizations)), defaultdict(set)
        for row in rows:
            if "filled" in row.changes:
                row.changes["filled"] = _still_there(row.changes["filled"], organizations[row.organization_id], key_fits)
            listed[row.organization_id].update(row.changes.get("filled", ()), row.changes.get("agreed", ()))
        _write(Imported, "changes", {row.pk: row.changes for row in rows if "filled" in row.changes})

        lookups = Lookup.objects.filter(organization__in=organizations, service="anthropic")
        by_model = dict(lookups.values_list("organization", "filled"))
        accepted = Candidate.objects.filter(organization__in=organizations, state="accepted")
        searched = set(accepted.values_list("organization", flat=True))
        sources = {
            pk: _sources(organization, listed[pk], by_model.get(pk, ()), pk in searched)
            for pk, organization in organizations.items()
        }
        _write(Organization, "field_sources", sources)


def _still_there(filled, organization, key_fits):
    """Each field came with a keyed hash of its text. Under a wrong key, all count: that way no list loses one."""
    return [
        name
        for name, written in filled.items()
        if not key_fits or name == "website" or digest("field", getattr(organization, name))[:8] == written
    ]


def _sources(organization, listed, by_model, was_searched):
    sources = {}
    for name in FIELDS:
        if name in organization.settled_fields:
            sources[name] = "person"
        elif not getattr(organization, name):
            continue
        elif organization.description_by_model if name == "description" else name in by_model:
            sources[name] = "model"
        elif name in listed:
            sources[name] = "list"
        elif name == "name":
            sources[name] = "site" if organization.name == organization.scope else "list"
        elif name == "website":
            sources[name] = "site" if was_searched else "list"
        else:
            sources[name] = "site" if name in READ_FROM_SITES and organization.confirmed_at else "list"
    return sources


def _write(model, column, values):
    """One statement for all rows that get the same value, as most do."""
    groups = defaultdict(list)
    for pk, value in values.items():
        groups[json.dumps(value)].append(pk)
    for value, pks in groups.items():
        model.objects.filter(pk__in=pks).update(**{column: json.loads(value)})


def fill_aliases(apps, schema_editor):
    """A merged record's name stood among the imports' rows, as one without an import."""
    Alias, Imported = (apps.get_model("organizations", name) for name in ("Alias", "Imported"))
    merged = Imported.objects.filter(upload=None)
    Alias.objects.bulk_create(Alias(organization_id=row.organization_id, name_digest=row.name_digest) for row in merged)
    merged.delete()


def start_clocks(apps, schema_editor):
    """When a visit marked a value was not noted, so its clock runs from the earliest day that it can have been."""
    contacts = apps.get_model("organizations", "Contact").objects
    contacts.filter(decision="personal").update(marked_personal_at=Coalesce("decided_at", "first_seen"))
    contacts.filter(judged_personal=True).exclude(decision="generic").update(marked_personal_at=F("first_seen"))
    # A site check's doubt had no clock.
    doubts = contacts.filter(doubtful=True, judged_personal=False, decision="")
    doubts.update(judged_personal=True, marked_personal_at=timezone.now())


def count_partner_contacts_as_work(apps, schema_editor):
    organizations = apps.get_model("organizations", "Organization").objects
    organizations.filter(worked_at=None, partner_contacts__isnull=False).update(worked_at=F("created_at"))


class Migration(migrations.Migration):
    dependencies = [("organizations", "0003_sources_and_aliases"), ("crawling", "0001_initial")]

    operations = [
        migrations.RunPython(step) for step in (fill_aliases, fill_sources, start_clocks, count_partner_contacts_as_work)
    ]
