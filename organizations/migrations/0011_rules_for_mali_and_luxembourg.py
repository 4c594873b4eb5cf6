"""Tell the officer's rules from those that came with the program, and add two countries. No rule gets looser."""

from django.db import migrations
from django.utils import timezone

ADDITION, DELETION = 1, 3  # in the admin's history
# As 0002 made them. Their "consent" for calls only stood in for a decision.
SHIPPED = {
    "BE": ("allowed", "AR/KB 04.04.2003"),
    "FR": ("allowed", "CNIL"),
    "GB": ("consent", "ICO"),
    "DE": ("consent", "UWG § 7"),
    "AT": ("consent", "TKG § 174"),
    "NL": ("consent", "Telecommunicatiewet 11.7"),
    "CH": ("consent", "UWG Art. 3(1)(o)"),
}
LABELS = {"mail": '"e-mail"', "call": '"phone calls"'}  # by which the history names a changed field
# With the names under which the history would have a deleted rule, in our four languages.
NEW = {
    "ML": ({"mail": "allowed"}, ["Mali"]),
    "LU": ({"mail": "allowed", "call": "allowed"}, ["Luxembourg", "Luxemburg"]),
}


def bring_up_to_date(apps, schema_editor):
    rules = apps.get_model("organizations", "CountryRule").objects
    history = apps.get_model("admin", "LogEntry").objects.filter(
        content_type__app_label="organizations", content_type__model="countryrule"
    )
    for rule in rules.all():
        mark_decisions(rule, list(history.filter(object_id=str(rule.pk)).order_by("-action_time")))
    for country, (values, names) in NEW.items():
        if not history.filter(action_flag=DELETION, object_repr__in=names).exists():
            rules.get_or_create(country=country, defaults=values)


def mark_decisions(rule, entries):
    mail, basis = SHIPPED.get(rule.country, (None, None))
    shipped = {"mail": mail, "call": "consent" if mail else None}
    for channel, label in LABELS.items():
        entry = next((one for one in entries if one.action_flag == ADDITION or label in one.change_message.lower()), None)
        if entry or getattr(rule, channel) != shipped[channel]:
            setattr(rule, f"{channel}_decided_by_id", entry.user_id if entry else None)
            setattr(rule, f"{channel}_decided_at", entry.action_time if entry else timezone.now())
    if not rule.call_decided_at:
        rule.call = ""
    if rule.basis == basis and not rule.mail_decided_at:  # the page now shows ours beside the officer's own
        rule.basis = ""
    rule.save()


class Migration(migrations.Migration):
    dependencies = [
        ("organizations", "0010_who_decided_a_country_rule"),
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("contenttypes", "0002_remove_content_type_name"),
    ]
    operations = [migrations.RunPython(bring_up_to_date, migrations.RunPython.noop)]
