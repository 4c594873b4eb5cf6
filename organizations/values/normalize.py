"""Values as a person types them or a list holds them, with no page around them."""

import re

from organizations.values.addresses import address
from organizations.values.emails import email, judge_mailbox
from organizations.values.phones import is_private_mobile, phone
from organizations.values.social import profile
from organizations.values.types import Kind, Subject, Value, Verdict
from organizations.values.websites import normalize_website


def normalize(kind: Kind, raw: str, country: str = "") -> Value | None:
    """None where the text is no value of that kind."""
    raw = " ".join(raw.split())
    match kind:
        case "email":
            return email(raw)
        case "phone":
            return phone(raw, country)
        case "social":
            return profile(raw)
        case "form":
            url = normalize_website(raw)
            return Value("form", url[:500], url) if url else None
        case "address":
            found = re.fullmatch(r"(?:(.*?),? )?(\d{4,5}(?: ?[A-Z]{2})?) (\D+)", raw[:300])
            street, _, city = raw.rpartition(",")
            return address(found[1] or "", found[2], found[3], country) if found else address(street, "", city, country)
    key = re.sub(r"\W", "", raw).upper()[:100]
    return Value(kind, key, key if kind == "vat" else raw[:100]) if re.search(r"\d", raw) else None


def classify(value: Value, subject: Subject) -> Verdict:
    """Whose a value in a list of organizations is."""
    if value.kind == "email":
        return judge_mailbox(value.text, subject)
    if value.kind == "phone" and is_private_mobile(value.text):
        return Verdict(True, ("mobile",), doubtful=True)
    if value.kind == "social" and value.key.startswith("linkedin/in/"):
        return Verdict(True, ("personal_profile",))
    return Verdict(False, ("from_list",))
