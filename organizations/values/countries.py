"""What words/world/countries.toml says, in the shapes in which it is looked up."""

from organizations.values.words import table, tables_in

AFRICA = table("countries.africa")
AFRICAN_COUNTRIES = table("countries.african_names")
COUNTRY_BY_NAME = {name: country for country, names in tables_in("country_names").items() for name in names}
COUNTRIES = AFRICAN_COUNTRIES.union(COUNTRY_BY_NAME)
COUNTRY_BY_PREFIX = {prefix: country for country, (prefix,) in tables_in("postcode_prefixes").items()}
POSTCODE_DIGITS = {
    country: int(digits) for digits, listed in tables_in("postcode_digits").items() for country in listed
}
TOWN_FIRST = table("countries.town_first")
LATE_POSTCODES = table("countries.late_postcodes")
