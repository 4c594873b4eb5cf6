import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("organizations", "0002_country_rules")]

    operations = [
        migrations.CreateModel(
            name="Alias",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name_digest", models.CharField(db_index=True, max_length=32)),
                ("scope_digest", models.CharField(db_index=True, max_length=32)),
                ("country", models.CharField(max_length=2)),
                ("merged_id", models.BigIntegerField(db_index=True, null=True)),
                (
                    "organization",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aliases",
                        to="organizations.organization",
                    ),
                ),
            ],
        ),
        migrations.AddField("organization", "field_sources", models.JSONField(default=dict, editable=False)),
        migrations.AddField("organization", "outranked", models.JSONField(default=dict, editable=False)),
        migrations.AddField("forgotten", "doubtful", models.BooleanField(default=False)),
        migrations.AddField("sighting", "doubtful", models.BooleanField(default=False)),
        migrations.AddField("contact", "marked_personal_at", models.DateTimeField(null=True)),
        migrations.RemoveIndex("contact", "doubtful_contacts"),
        migrations.AddIndex(
            "contact",
            models.Index(condition=models.Q(doubtful=True), fields=["marked_personal_at"], name="doubtful_contacts"),
        ),
        migrations.AddIndex(
            "contact",
            models.Index(condition=models.Q(bounced_at__isnull=False), fields=["digest"], name="bounced_contacts"),
        ),
    ]
