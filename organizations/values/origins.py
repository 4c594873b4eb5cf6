"""The countries that the text of a community's origin names."""


def countries_in(text: str) -> list[str]:
    return []
