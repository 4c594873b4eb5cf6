"""What a check's verdicts on social accounts mean for the organization's record."""

from crawling.extract.document import Document
from crawling.extract.findings import conclude, read_page
from crawling.inspection.profiles import accounts_on
from crawling.inspection.results import Result
from crawling.visits.storing import OTHER_NAME
from organizations import contacts
from organizations.hashing import digest
from organizations.models import Contact, Organization, Sighting
from organizations.values.social import profile
from organizations.values.types import Subject, Value, Verdict


def checkable(home: Document, organization: Organization | None, subject: Subject) -> list[Value]:
    """The page's accounts, without those that are plainly a person's, or that were erased or restricted."""
    accounts = {digest(account.kind, account.key): account for account in accounts_on(home)}
    verdicts = {one.value.key: one.verdict for one in conclude([read_page(home, subject)], subject).contacts}
    personal = {key for key, verdict in verdicts.items() if verdict.personal and not verdict.doubtful}
    personal.update(account.key for account in accounts.values() if account.key.startswith("linkedin/in/"))
    barred = contacts.unstorable(accounts)
    if organization:
        known = organization.contacts.filter(kind=Contact.Kind.SOCIAL)
        barred.update(known.personal().exclude(doubtful=True, decision="").values_list("digest", flat=True))
        barred.update(known.exclude(restricted_at=None).values_list("digest", flat=True))
    return [account for one, account in accounts.items() if one not in barred and account.key not in personal]


def note_verdicts(organization: Organization, results: list[Result], linked_on: str) -> None:
    """An account with another name goes to review, and comes back once it bears the right one."""
    for result in results:
        if result.code in ("same_name", "other_name") and (account := profile(result.url)):
            contact = organization.contacts.filter(kind=account.kind, key=account.key).first()
            if contact and contact.decision:
                continue
            if result.code == "other_name":
                _to_review(organization, account, contact, linked_on)
            elif contact and OTHER_NAME in contact.reasons:
                contacts.judge(contact, Verdict(False, ("named_after_organization",), rank=contact.rank))
                contact.save()


def _to_review(organization: Organization, account: Value, contact: Contact | None, linked_on: str) -> None:
    doubt = Verdict(True, (OTHER_NAME,), doubtful=True)
    if contact:
        # Out of outreach, but not marked personal: one that we have long held would expire before its review.
        contact.doubtful, contact.reasons = True, [OTHER_NAME]
        contact.save()
    elif not contacts.unstorable([digest(account.kind, account.key)]):
        # Stored now, so that the next contact visit does not take it for the organization's.
        contact = contacts.new_contact(organization, account, doubt)
        contact.save()
        contact.sightings.create(source=Sighting.Source.PAGE, url=linked_on)
