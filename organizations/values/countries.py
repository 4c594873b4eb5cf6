"""What data/places.json and words/world/countries.toml say of each country, in the shapes in which it is looked up.

tools/make_places.py writes the first. All names are folded, with one space between their words.
"""

import json
import re
from functools import cache

from organizations.values.dictionary import DATA
from organizations.values.words import table, tables_in

FACTS = json.loads((DATA / "places.json").read_bytes())


@cache
def listed(country: str, what: str) -> frozenset[str]:
    """A country's "names", "regions", "large_towns", "towns", or the "ambiguous_towns" that are also names or words."""
    return frozenset(filter(None, FACTS.get(country, {}).get(what, "").split(",")))


def is_postcode(code: str, country: str) -> bool:
    pattern = FACTS.get(country, {}).get("postcode")
    return bool(pattern and re.fullmatch(pattern, code))


AFRICA = frozenset(country for country, facts in FACTS.items() if facts.get("african"))
# Here many addresses have no postcode, and describe the way instead.
DESCRIBED = AFRICA | {"IE"}
TOWN_FIRST = frozenset(country for country, facts in FACTS.items() if facts.get("town_first"))
LARGE_TOWNS = frozenset(town for country in DESCRIBED for town in listed(country, "large_towns"))
COUNTRY_BY_NAME = {name: country for country in FACTS for name in listed(country, "names")} | {
    name: country for country, names in tables_in("country_names").items() for name in names
}
# Single words.
COUNTRIES = table("countries.name_words").union(name for name in COUNTRY_BY_NAME if " " not in name)
COUNTRY_BY_PREFIX = {prefix: country for country, (prefix,) in tables_in("postcode_prefixes").items()}
