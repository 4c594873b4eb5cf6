from django.db import migrations
from django.db.models import Q

# These two are plain functions of a text. Later words in their tables only make the result better.
from organizations.values.origins import countries_in
from organizations.values.searchable import searchable

BATCH = 2000
WRITTEN_BY_STAFF = ["note", "call", "meeting", "reply"]


def fill(apps, schema_editor):
    """Stored records get their countries of origin, and the search learns their notes and partner contacts."""

    def rewrite(rows, read, written, make):
        quote, last = schema_editor.quote_name, 0
        columns = ", ".join(f"{quote(column)} = %s" for column in written)
        statement = f"UPDATE {quote(rows.model._meta.db_table)} SET {columns} WHERE id = %s"
        while batch := list(rows.filter(pk__gt=last).order_by("pk").values_list("pk", *read)[:BATCH]):
            with schema_editor.connection.cursor() as cursor:  # bulk_update would take ten times as long
                cursor.executemany(statement, [(*make(*texts), pk) for pk, *texts in batch])
            last = batch[-1][0]

    def of_organization(name, city, scope, origin, description):
        return searchable(f"{name} {city} {scope} {origin}", description), " ".join(countries_in(origin))

    organizations, events, people = (
        apps.get_model("organizations", name).objects.all() for name in ("Organization", "Event", "PartnerContact")
    )
    notes = events.filter(Q(kind__in=WRITTEN_BY_STAFF) | Q(logged_at__isnull=False)).exclude(text="")
    read = ["name", "city", "scope", "origin", "description"]
    rewrite(organizations, read, ["search_text", "origin_countries"], of_organization)
    rewrite(notes, ["text"], ["search_text"], lambda text: [searchable(prose=text)])
    rewrite(people, ["name", "role"], ["search_text"], lambda name, role: [searchable(name, role)])


class Migration(migrations.Migration):
    dependencies = [("organizations", "0015_typed_entries")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
