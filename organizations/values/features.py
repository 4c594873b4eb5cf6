"""The features that a value has by itself, on a page or in a list, and how good it is for a partnership offer."""

from collections.abc import Iterator, Set

from organizations.values.mailbox_names import mailbox_features, mailbox_rank
from organizations.values.phones import country_of, is_mobile, is_private_mobile
from organizations.values.places.kinds import is_exact
from organizations.values.text import words
from organizations.values.types import Subject, Value

# Where a value stands, the most official first.
PLACES = {"in_legal": 0, "in_contact": 0, "in_footer": 1, "in_header": 1, "in_data": 2, "in_home": 3, "in_about": 4}
ELSEWHERE = 5
EXPLAINED = {"role_on_own_domain", "organizations_name", "part_of_its_name", "its_kind", "word_of_the_page"}
ROLE_OR_TOWN = {"role_on_free_mail", "role_elsewhere", "its_town"}
CLAIMED = {"office_beside", "office_heading", "organization_beside", "organization_heading", "contact_label"}


def value_features(value: Value, subject: Subject, people: Set[str] = frozenset()) -> set[str]:
    """`people` holds the words of names known to be persons'."""
    match value.kind:
        case "email":
            return mailbox_features(value.text, subject, people)
        case "phone":
            return set(_of_number(value.text, subject))
        case "address":
            return set(_of_address(value.parts, subject))
        case "social" if value.key.startswith("linkedin/in/"):
            return {"persons_profile"}
    return set()


def list_features(value: Value, subject: Subject) -> set[str]:
    """A list vouches for a mailbox's domain, but has no page that could explain its name, or whose a mobile is."""
    features = {"in_list", *value_features(value, subject)} - {"other_domain"}
    if features & {"mobile", "firms_mobile"}:
        features.add("mobile_in_list")
    return features | {"nickname"} if may_be_nickname(features - {"own_domain"}) else features


def may_be_nickname(features: Set[str]) -> bool:
    """Whether a mailbox has letters that nothing explains, as "thandeka@", "hr77@" or "board.smith@"."""
    if "surname" in features:
        return True
    if features & EXPLAINED:
        return False
    if "ordinary_word" in features:
        return not features & {"own_domain", *ROLE_OR_TOWN}
    if features >= {"free_mail", "its_town"} and "role_on_free_mail" not in features:
        return True  # anybody who lives there
    if "few_letters" in features:
        return not features & ROLE_OR_TOWN
    return bool(features & {"unknown_word", "short_word"})


def _of_number(number: str, subject: Subject) -> Iterator[str]:
    if is_private_mobile(number):
        yield "firms_mobile" if subject.kind == "business" else "mobile"
    elif is_mobile(number):
        yield "african_mobile"
    if subject.country and country_of(number) != subject.country:
        yield "abroad"


def _of_address(parts: dict[str, str], subject: Subject) -> Iterator[str]:
    if not set(words(subject.city)).isdisjoint(words(parts["city"])):
        yield "in_its_town"
    elif subject.country not in ("", parts["country"]):
        yield "abroad"
    elif subject.city:
        yield "in_another_town"
    if not parts["postcode"] and not is_exact(parts["street"]):
        yield "vague_address"
    street, name = words(parts["street"]), words(subject.name)
    if street == name or (not parts["postcode"] and set(street) <= set(name)):
        yield "name_as_street"


def rank_of(value: Value, features: Set[str], subject: Subject) -> int:
    """From 0, the best for a partnership offer, to 100."""
    place = min((rank for feature, rank in PLACES.items() if feature in features), default=ELSEWHERE)
    if value.kind == "email":
        return min(100, mailbox_rank(value.text, subject) + (0 if "in_list" in features else place))
    if "in_list" in features:
        return 50
    if value.kind == "social":
        return 10 if "named_account" in features else 30
    rank = 10 + 5 * place + (0 if features & CLAIMED else 10) + (10 if features & {"mobile", "firms_mobile"} else 0)
    return rank + {"mail": -5, "meeting": 30}.get(value.parts.get("use", ""), 0)
