"""Words with a capital that are no one's name: those of countries, peoples and churches."""

import re
from functools import cache

from babel import Locale

from organizations.values.tables import table
from organizations.values.text import words

LANGUAGES = ["en", "fr", "de", "nl"]
SAINT = table("st ste saint sainte saints sankt sint san santa sao hl heilige heiligen heiliger")
# Folded. What a description is about, and a dictionary lacks or takes for a name.
FAITH = table(
    """god gott gottes dieu jesus jesu jezus christ christi christus christian christians lord seigneur notre dame
    tewahedo tewahdo tewahido orthodox orthodoxe coptic copte maronite chaldean syriac adventist adventiste baptist
    baptiste methodist methodiste lutheran anglican presbyterian pentecostal pentecotiste mennonite quaker kimbanguist
    kimbanguiste aladura cherubim seraphim apostolic evangelical evangelique catholic catholique protestant bethel zion
    sion shalom ebenezer caritas emmaus taize"""
)
PEOPLES = table(
    """ivoirien ivoirienne ivoiriens ivorian burkinabe malgache malagasy swahili kiswahili amharic amharique tigrinya
    habesha oromo igbo yoruba hausa akan ashanti twi lingala kikongo tshiluba bamileke wolof peul shona zulu tamil"""
)
PEOPLE_ENDING = re.compile(r"(?:l?ais|ois|[ie]?en|i?an|l?ese|l?ees|aans|(?:an|es|ens|les)?isch)(?:ne|e[nrms]?)?s?$")


def is_country(word: str) -> bool:
    return word in _countries()


def is_people(word: str) -> bool:
    """As in "Camerounaise", "Ghanaian" or "kongolesische"."""
    stem = PEOPLE_ENDING.sub("", word)
    return word in PEOPLES or (stem != word and len(stem) > 2 and stem.rstrip("aeiou") in _country_stems())


@cache
def _countries() -> frozenset[str]:
    names = (words(name) for language in LANGUAGES for name in Locale(language).territories.values())
    return frozenset(name[0] for name in names if name and name[0] not in SAINT)


@cache
def _country_stems() -> frozenset[str]:
    return frozenset(country.rstrip("aeiou") for country in _countries())
