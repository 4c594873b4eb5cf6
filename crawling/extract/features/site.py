"""The features that only a whole visit shows: how often a value comes, and what else the site gives."""

from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import replace

from crawling.extract.accounts import account_features
from crawling.extract.candidates import PERSON_NAMED, UNCLEAR, Candidate
from organizations.values.features import may_be_nickname, value_features
from organizations.values.keys import TENANT_STEPS
from organizations.values.types import Subject

# Hosts that lend space and put nothing of their own on a tenant's pages.
BARE_HOSTS = (*TENANT_STEPS, ".github.io", ".wixsite.com", ".gitlab.io", ".free.fr")
FRAME = {"in_header", "in_footer", "in_data"}
PEOPLES_HOMES = {"person_beside", "private_beside", "head_beside"}
THIRD_PARTY = {"third_party_beside", "third_party_heading"}
AS_THE_FIRMS = FRAME | {"our_mailbox_near", "only_one", "trader_says_me", "first_block", "head_with_premises_beside"}
MANY = 4


def add_site_features(candidates: list[Candidate], subject: Subject, people: Set[str], legal_name: str) -> None:
    """`people` holds the words of the names that the site gives; `legal_name` is the one in its legal notice."""
    for candidate in candidates:
        candidate.features |= _of_value(candidate, subject, people, legal_name)
    site = _Site(candidates, subject)
    for candidate in candidates:
        candidate.features |= site.features_of(candidate)


def _of_value(candidate: Candidate, subject: Subject, people: Set[str], legal_name: str) -> set[str]:
    if candidate.value.kind == "social":
        return account_features(candidate.value, subject, people)
    features = value_features(candidate.value, subject, people)
    if legal_name and candidate.value.kind == "email":
        by_legal_name = value_features(candidate.value, replace(subject, name=legal_name), people)
        return by_legal_name if by_legal_name & {"organizations_name", "own_domain"} - features else features
    return features


class _Site:
    def __init__(self, candidates: list[Candidate], subject: Subject) -> None:
        host, _, path = subject.scope.partition("/")
        self.is_tenant = bool(path) and not host.endswith(BARE_HOSTS)
        self.is_club, self.is_firm = subject.kind == "association", subject.kind == "business"
        plausible = [one for one in candidates if not one.features & (THIRD_PARTY | {"fax"})]
        self.counts = Counter(one.value.kind for one in plausible)
        self.has_own_mailbox = any("role_on_own_domain" in one.features for one in plausible)
        self.named_networks = {one.value.parts["network"] for one in plausible if "named_account" in one.features}
        in_notice = [item for one in plausible if one.value.kind == "address" for item in one.evidence]
        seat = next((item for item in in_notice if "in_legal" in item.features), None)
        self.seat_is_a_home = seat is not None and not PEOPLES_HOMES.isdisjoint(seat.features)

    def features_of(self, candidate: Candidate) -> set[str]:
        found = set(self._how_often(candidate))
        found.update(self._in_this_site(candidate, candidate.features | found))
        if candidate.value.kind == "email":
            found.update(self._of_mailbox(candidate.features))
        return found

    def _how_often(self, candidate: Candidate) -> Iterator[str]:
        features, count = candidate.features, self.counts[candidate.value.kind]
        if len({item.seen.url for item in candidate.evidence if not item.features & THIRD_PARTY}) > 1:
            yield "on_several_pages"
        if count >= MANY:
            yield "one_of_many"
        if count == 1:
            yield "only_one"
            if "contact_label" in features and features.isdisjoint(PERSON_NAMED | UNCLEAR):
                yield "plainly_offered"
        if "fax" in features and "shown" not in features:
            yield "only_fax"

    def _in_this_site(self, candidate: Candidate, features: set[str]) -> Iterator[str]:
        if self.is_firm and features & AS_THE_FIRMS and not features.isdisjoint(PERSON_NAMED):
            yield "sole_trader"
            if "only_one" in features:
                yield "sole_traders_only_one"
        if "private_beside" in features:
            yield "called_private"
        if self.is_club and self.seat_is_a_home and "in_legal" in features:
            yield "seat_is_a_home"
        if self.is_tenant and all(_is_hosts(item.features) for item in candidate.evidence):
            yield "in_hosts_frame"
        if "unrelated_account" in features and candidate.value.parts["network"] in self.named_networks:
            yield "site_has_own_account"

    def _of_mailbox(self, features: set[str]) -> Iterator[str]:
        names_a_person = not features.isdisjoint(PERSON_NAMED)
        is_the_sites_one_word = self.counts["email"] == 1 and features >= {"own_domain", "short_word"}  # "pedal@"
        if (may_be_nickname(features) and not is_the_sites_one_word) or ("sites_name" in features and names_a_person):
            yield "nickname"
            if names_a_person:
                yield "nickname_beside_person"
        if "other_domain" in features and self.has_own_mailbox:
            yield "site_has_own_mailbox"


def _is_hosts(features: set[str]) -> bool:
    """The frame around a tenant's page is its host's, unless it bears the tenant's name."""
    return "in_data" in features or (
        bool(features & FRAME) and not features & {"organization_beside", "organization_heading"}
    )
