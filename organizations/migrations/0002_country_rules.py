from django.db import migrations

# The rules for e-mail rest on published summaries. For calls we have none, so every country starts at "consent".
MAIL_RULES = {
    "BE": ("allowed", "AR/KB 04.04.2003"),
    "FR": ("allowed", "CNIL"),
    "GB": ("consent", "ICO"),
    "DE": ("consent", "UWG § 7"),
    "AT": ("consent", "TKG § 174"),
    "NL": ("consent", "Telecommunicatiewet 11.7"),
    "CH": ("consent", "UWG Art. 3(1)(o)"),
}


def add_rules(apps, schema_editor):
    rules = apps.get_model("organizations", "CountryRule").objects
    for country, (mail, basis) in MAIL_RULES.items():
        rules.get_or_create(country=country, defaults={"mail": mail, "call": "consent", "basis": basis})


class Migration(migrations.Migration):
    dependencies = [("organizations", "0001_initial")]
    operations = [migrations.RunPython(add_rules, migrations.RunPython.noop)]
