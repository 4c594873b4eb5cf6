from datetime import timedelta

from django.db import migrations
from django.db.models import OuterRef, Subquery


def link(apps, schema_editor):
    """A mailing logged each entry just after it had recorded what it sent, with its own name as the text."""
    entries = apps.get_model("organizations", "Event").objects.filter(outgoing=None, logged_at=None, message=None)
    sent = apps.get_model("organizations", "Outgoing").objects.order_by("-at")
    sent = sent.filter(organization=OuterRef("organization"), step=OuterRef("kind"), at__lte=OuterRef("at"))
    # After a crash, an e-mail was logged much later. A letter that staff logged by themselves has no such record.
    entries.filter(kind="mail").exclude(text="").update(outgoing=Subquery(sent.values("pk")[:1]))
    just_sent = sent.filter(at__gte=OuterRef("at") - timedelta(minutes=1))
    entries.filter(kind__in=["letter", "form", "social"]).update(outgoing=Subquery(just_sent.values("pk")[:1]))


class Migration(migrations.Migration):
    dependencies = [("organizations", "0016_fill_origins_and_search")]

    operations = [migrations.RunPython(link, migrations.RunPython.noop)]
