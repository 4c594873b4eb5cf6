from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("betfrika", "0002_allowance"),
    ]

    operations = [
        migrations.CreateModel(
            name="Setback",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("old_time", models.DateTimeField()),
                ("noticed_at", models.DateTimeField()),
            ],
        ),
    ]
