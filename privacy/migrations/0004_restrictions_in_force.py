from datetime import timedelta

from django.db import migrations

from betfrika.lib.hashing import digest


def mark_restrictions(apps, schema_editor):
    """Which requests still restrict something, and which objections stand in for a restriction."""
    contacts = apps.get_model("organizations", "Contact").objects.exclude(restricted_at=None)
    partners = apps.get_model("organizations", "PartnerContact").objects.exclude(restricted_at=None)
    held = {*contacts.values_list("digest", flat=True), *(digest("email", one.email) for one in partners)}
    objections = apps.get_model("organizations", "Objection").objects.filter(channel="form", own_details_only=True)
    cases = apps.get_model("privacy", "RightsRequest").objects.filter(kind="restriction").exclude(confirmed_at=None)
    for case in list(cases):
        case.restricted_organizations.set(case.organizations.all())
        case.is_restricting = case.organizations.exclude(restricted_at=None).exists()
        if case.about_mailbox:
            in_advance = objections.filter(
                blocks__digest=case.email_digest,
                lifted_at=None,
                created_at__range=(case.confirmed_at, case.confirmed_at + timedelta(seconds=5)),
            )
            case.is_restricting |= bool(in_advance.update(channel="restriction")) or case.email_digest in held
            case.restricted_values = [case.email_digest]
        case.save()


def keep_exports_where_we_acted(apps, schema_editor):
    """They were noted as soon as a request was confirmed. Now they mean that their holders must be told."""
    cases = apps.get_model("privacy", "RightsRequest").objects.exclude(kind="restriction")
    cases.filter(approved_at=None, about_mailbox=False).update(export_ids=[])


class Migration(migrations.Migration):
    dependencies = [("organizations", "0007_sparing_and_namesakes"), ("privacy", "0003_searches")]

    operations = [migrations.RunPython(mark_restrictions), migrations.RunPython(keep_exports_where_we_acted)]
