"""The countries that the text of a community's origin names."""

from organizations.values import countries

# Stands for "African" or "West African" without a country. ISO 3166 leaves the codes from XA to XZ to their users.
SOMEWHERE_IN_AFRICA = "XA"
AFRICA = countries.AFRICA | {SOMEWHERE_IN_AFRICA}
MOST = 60  # of one record; their codes fit its column


def countries_in(text: str) -> list[str]:
    return []
