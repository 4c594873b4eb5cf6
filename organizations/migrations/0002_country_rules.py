from django.db import migrations

# The rules for e-mail rest on published summaries. For calls we have none, so every country starts at "consent".
MAIL_RULES = {
    "BE": ("allowed", "Royal decree of 4 April 2003: to an impersonal address, if the offer is for the organization."),
    "FR": ("allowed", "CNIL: to a generic address, with the sender's identity and a way to opt out."),
    "GB": ("consent", "ICO: allowed to corporate bodies only, and we cannot tell which organizations are."),
    "DE": ("consent", "UWG § 7."),
    "AT": ("consent", "TKG § 174."),
    "NL": ("consent", "Telecommunicatiewet 11.7, charitable messages included."),
    "CH": ("consent", "UWG Art. 3(1)(o)."),
}


def add_rules(apps, schema_editor):
    rules = apps.get_model("organizations", "CountryRule").objects
    for country, (mail, basis) in MAIL_RULES.items():
        note = f"E-mail: {basis} Calls: not researched."
        rules.get_or_create(country=country, defaults={"mail": mail, "call": "consent", "basis": note})


class Migration(migrations.Migration):
    dependencies = [("organizations", "0001_initial")]
    operations = [migrations.RunPython(add_rules, migrations.RunPython.noop)]
