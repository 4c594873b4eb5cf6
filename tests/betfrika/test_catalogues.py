import gettext
import re

import pytest
from babel.messages.pofile import read_po
from django.conf import settings

PLACEHOLDER = re.compile(r"%\(\w+\)[sd]|\{\w+\}|</?\w+")


@pytest.mark.parametrize("language", [code for code, _ in settings.LANGUAGES if code != "en"])
def test_every_text_is_translated_with_its_placeholders_and_compiled(language):
    folder = settings.LOCALE_PATHS[0] / language / "LC_MESSAGES"
    with (folder / "django.po").open("rb") as source, (folder / "django.mo").open("rb") as compiled:
        messages, in_use = read_po(source), gettext.GNUTranslations(compiled)
    for message in (message for message in messages if message.id):
        key = f"{message.context}\x04" if message.context else ""
        if message.pluralizable:
            english, translated = message.id[1], message.string[1]
            shown = in_use.ngettext(key + message.id[0], english, 2)
        else:
            english, translated, shown = message.id, message.string, in_use.gettext(key + message.id)
        assert translated, english
        assert shown == translated, "fuzzy, or not compiled: run make messages"
        assert set(PLACEHOLDER.findall(translated)) == set(PLACEHOLDER.findall(english)), english
