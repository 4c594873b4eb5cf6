"""Numbers and sums of money as people type them, whichever country taught them."""

import re
from decimal import Decimal

CURRENCY = re.compile(r"^(€|euros?|eur)\s*|\s*(€|euros?|eur)$", re.IGNORECASE)
NO_CENTS = re.compile(r"[.,][-–—]+$")  # "12,-"
WHOLE = re.compile(r"[0-9]+|[1-9][0-9]{0,2}(?P<mark>[.,'’ ])[0-9]{3}((?P=mark)[0-9]{3})*")
WITH_CENTS = re.compile(r"(?P<whole>.+)(?P<mark>[.,])(?P<cents>[0-9]{1,2})")
THOUSANDS_OR_DECIMALS = re.compile(r"[0-9]{1,3}[.,][0-9]{3}")


class Ambiguous(ValueError):
    """Such as "1.250", which is over a thousand to some and little more than one to others."""


def whole_number(typed: str) -> int:
    """Raises ValueError if it is none."""
    typed = " ".join(typed.split())
    if not WHOLE.fullmatch(typed):
        raise ValueError(typed)
    return int(re.sub(r"\D", "", typed))


def euros(typed: str) -> Decimal:
    """Always with two decimals. Raises ValueError if it is no such sum."""
    typed = CURRENCY.sub("", typed.strip())
    if THOUSANDS_OR_DECIMALS.fullmatch(typed):
        raise Ambiguous(typed)
    whole, cents = NO_CENTS.sub("", typed), "00"
    if (parts := WITH_CENTS.fullmatch(typed)) and parts["mark"] not in parts["whole"]:
        whole, cents = parts["whole"], parts["cents"].ljust(2, "0")
    return Decimal(f"{whole_number(whole)}.{cents}")
