from datetime import timedelta

from django.db import migrations
from django.db.models import Exists, F, OuterRef, Q

BATCH = 500
PRINTING_TAKES = timedelta(minutes=1)  # at most, from the record of a mailing's letter to its timeline entry


def mark_typed(apps, schema_editor):
    """Staff can correct what they typed themselves, but not what a mailing, a message or a list left."""
    Event, Imported, Outgoing, Recipient = (
        apps.get_model("organizations", name) for name in ("Event", "Imported", "Outgoing", "Recipient")
    )
    # A mailing may have been deleted, but the record of its letter stays.
    printed = Outgoing.objects.filter(
        organization=OuterRef("organization"),
        step="letter",
        at__range=(OuterRef("at") - PRINTING_TAKES, OuterRef("at")),
    )
    of_mailings = Q(kind="letter") & (Exists(printed) | Q(pk__in=Recipient.objects.exclude(event=None).values("event")))
    entries = Event.objects.filter(kind__in=["note", "call", "meeting", "letter", "reply"], code="", message=None)
    typed = set(entries.exclude(of_mailings).values_list("pk", flat=True))
    for changes in Imported.objects.values_list("changes", flat=True).iterator():
        typed.difference_update(changes.get("events", ()))
    ids = sorted(typed)
    for first in range(0, len(ids), BATCH):
        Event.objects.filter(pk__in=ids[first : first + BATCH], logged_at=None).update(logged_at=F("at"))


class Migration(migrations.Migration):
    dependencies = [("organizations", "0014_run_the_quarter")]

    operations = [migrations.RunPython(mark_typed, migrations.RunPython.noop)]
