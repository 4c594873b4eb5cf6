from django.db import migrations
from django.utils import timezone


def reopen(apps, schema_editor):
    """A visit that met an objection left "closed to crawlers", which barred mailings after it was lifted."""
    marked = apps.get_model("organizations", "Organization").objects.filter(
        website_status="disallowed", website_reason="objection"
    )
    due = {"website_reason": "", "next_visit_at": timezone.now()}
    marked.filter(confirmed_at=None).update(website_status="", **due)
    marked.update(website_status="read", **due)


class Migration(migrations.Migration):
    dependencies = [("organizations", "0007_sparing_and_namesakes")]

    operations = [migrations.RunPython(reopen)]
