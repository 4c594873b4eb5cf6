"""The ways in which a site says that its text is not for a language model."""

import re
from collections.abc import Mapping

NO_AI_INPUT = re.compile(r"\bai-(input|use)\s*=\s*\"?no?\b", re.I)


def signal_forbids_ai(value: str) -> bool:
    """Of a Content-Signal or Content-Usage line. A signal for any path counts for the whole site."""
    return bool(NO_AI_INPUT.search(value))


def fields_forbid_ai(fields: Mapping[str, str]) -> bool:
    """Of a response's headers or a page's meta tags, by their lower-case names."""
    robots = " ".join(fields.get(name, "") for name in ("x-robots-tag", "robots", "betfrikabot"))
    return (
        signal_forbids_ai(f"{fields.get('content-signal', '')} {fields.get('content-usage', '')}")
        or "1" in fields.get("tdm-reservation", "")
        or bool(re.search(r"\bnoai\b", robots, re.I))
    )
