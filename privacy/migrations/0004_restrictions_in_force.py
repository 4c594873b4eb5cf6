from datetime import timedelta

from django.db import migrations


def mark(apps, schema_editor):
    """Which requests still restrict something, and which objections stand in for a restriction."""
    contacts = apps.get_model("organizations", "Contact").objects.exclude(restricted_at=None)
    objections = apps.get_model("organizations", "Objection").objects.filter(channel="form", own_details_only=True)
    cases = apps.get_model("privacy", "RightsRequest").objects.filter(kind="restriction").exclude(confirmed_at=None)
    for case in list(cases):
        is_restricting = case.organizations.exclude(restricted_at=None).exists()
        if case.about_mailbox:
            in_advance = objections.filter(
                blocks__digest=case.email_digest,
                lifted_at=None,
                created_at__range=(case.confirmed_at, case.confirmed_at + timedelta(seconds=5)),
            )
            is_restricting |= bool(in_advance.update(channel="restriction"))
            is_restricting |= contacts.filter(digest=case.email_digest).exists()
        values = [case.email_digest] if case.about_mailbox else []
        cases.filter(pk=case.pk).update(is_restricting=is_restricting, restricted_values=values)


class Migration(migrations.Migration):
    dependencies = [("organizations", "0007_sparing_and_namesakes"), ("privacy", "0003_searches")]

    operations = [migrations.RunPython(mark)]
