import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("organizations", "0004_fill_sources_and_aliases")]

    operations = [
        migrations.RemoveField("organization", "description_by_model"),
        migrations.RemoveField("organization", "settled_fields"),
        migrations.AlterField(
            "imported",
            "upload",
            models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="records", to="organizations.import"
            ),
        ),
    ]
