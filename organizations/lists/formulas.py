"""Keeping text from being run as a formula when a CSV file is opened in a spreadsheet."""

import re

# Also text that is guarded already, so that taking one apostrophe off always gives the original.
FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")


def guard(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text
