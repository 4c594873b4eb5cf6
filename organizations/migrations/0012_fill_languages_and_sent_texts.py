from babel.languages import get_official_languages
from django.db import migrations


def fill(apps, schema_editor):
    """Each recipient keeps the language that it was shown or sent, and those who were served keep their text."""
    for mailing in apps.get_model("organizations", "Mailing").objects.all():
        places = mailing.recipients.values_list("organization__languages", "organization__country").distinct()
        for on_site, country in list(places):
            official = get_official_languages(country, de_facto=True) if country else ()
            wanted = [code for code in [*on_site.split(), *(official if len(official) == 1 else ())] if len(code) == 2]
            rows = mailing.recipients.filter(organization__languages=on_site, organization__country=country)
            rows.update(languages=" ".join(wanted[:10]))
            language = next((code for code in wanted if code in mailing.texts), mailing.language)
            served = rows.filter(state__in=["claimed", "sent", "unknown", "printed"])
            if language in mailing.texts and served.exists():
                text = mailing.texts[language]
                text = {"subject": text["subject"][:200], "body": text["body"]}
                served.update(text=mailing.sent_texts.get_or_create(language=language, defaults=text)[0])
        mailing.recipients.filter(state="printed").update(is_downloaded=True)
        # Its staff have seen the partners among its recipients, and meant them.
        if mailing.state != "draft":
            mailing.includes_partners = True
            mailing.save(update_fields=["includes_partners"])


class Migration(migrations.Migration):
    dependencies = [("organizations", "0011_rules_for_mali_and_luxembourg")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
