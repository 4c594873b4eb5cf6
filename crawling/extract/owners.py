"""Whose a value is by its place on the page: the label beside it, a name in its block, the heading above."""

from enum import StrEnum

from crawling.extract.cues import DECISIVE, OURS, PERSON, UNKNOWN, Cue
from crawling.extract.lead_ins import LeadIn, LeadInReader, relevant
from crawling.extract.lone_names import is_beside_lone_name
from crawling.extract.mentions import Mention
from organizations.values.countries import AFRICA, DESCRIBED
from organizations.values.phones import is_private_mobile
from organizations.values.text import fold
from organizations.values.words import phrases

BOOKING = phrases("cues.booking")
PHONE = phrases("cues.phone")


class Owner(StrEnum):
    OFFICE = "office"  # an office, or the organization speaking of itself
    ORGANIZATION = "organization"  # below its name
    CONTACT = "contact"  # below "Contact" or "Address"
    NOBODY = "nobody"
    TITLED = "titled"  # below a title that we don't know
    STRANGER = "stranger"  # behind a label that we don't know
    STAFFED_OFFICE = "staffed_office"  # an office and whoever sits in it
    SHARED = "shared"  # below the organization's name and a person's
    AFTER_REPRESENTATIVE = "after_representative"  # follows "represented by", but not in that person's block
    REPRESENTATIVE = "representative"
    NEAR_PERSON = "near_person"
    PERSON = "person"
    PRIVATE = "private"  # "c/o", "home"
    OTHER_BODY = "other_body"
    THIRD_PARTY = "third_party"


UNSURE = {Owner.OFFICE, Owner.ORGANIZATION, Owner.CONTACT, Owner.NOBODY, Owner.TITLED, Owner.STRANGER}


class Context(LeadInReader):
    def owner(self, mention: Mention) -> Owner:
        value, line = mention.value, self.sheet.line_at(mention.start)
        if self.lines[line].zone == "comments":
            return Owner.PERSON
        lead_in, section = self.lead_in(mention), self.section(line) & relevant(value)
        note = self.note(mention, lead_in)
        is_in_their_section = section & Cue.THIRD_PARTY and not lead_in.cues & (Cue.ORGANIZATION | Cue.WE)
        if (lead_in.cues | note) & Cue.THIRD_PARTY & relevant(value) or is_in_their_section:
            return Owner.THIRD_PARTY
        if note & PERSON:
            lead_in = LeadIn(lead_in.cues & Cue.OFFICE | note, is_close=True)
        elif not lead_in.cues & PERSON:
            lead_in.cues |= note & Cue.OFFICE
        if value.kind == "address":
            lead_in.past_address = True
            if value.parts["country"] in DESCRIBED | {"GB", "NL"} and lead_in.cues & Cue.STRANGERS:
                lead_in.cues = lead_in.cues & ~Cue.STRANGERS | Cue.STRANGER  # there, houses have names
        owner = self._named(lead_in, section) if lead_in.cues & DECISIVE else _unnamed(lead_in, section)
        if owner in UNSURE and value.kind in ("phone", "address") and is_beside_lone_name(mention, lead_in, self):
            return Owner.NEAR_PERSON
        is_unclaimed = owner in (Owner.ORGANIZATION, Owner.CONTACT, Owner.NOBODY) and not lead_in.is_close
        return Owner.NEAR_PERSON if is_unclaimed and self._is_a_volunteers(mention, lead_in) else owner

    def _is_a_volunteers(self, mention: Mention, lead_in: LeadIn) -> bool:
        """In a club, the number for bookings and the mobile of an activity belong to whoever runs it."""
        line = self.sheet.line_at(mention.start)
        is_clubs = self.reader.subject.kind == "association" and self.reader.subject.country not in AFRICA
        if mention.value.kind != "phone" or not is_clubs or self.lines[line].zone in ("header", "footer"):
            return False
        if BOOKING.search(fold(self.sheet.text[max(self.sheet.starts[line], mention.start - 100) : mention.start])):
            return True
        titles = [self.lines[index].text for index in self.around.headings[line]]
        is_activity = len(titles) > 1 and not lead_in.cues & Cue.CONTACT and not self._invites(titles[0])
        return is_activity and is_private_mobile(mention.value.text)

    def _invites(self, title: str) -> bool:
        return bool(self.reader.read(title) & (OURS | Cue.CONTACT) or PHONE.search(fold(title)) or "?" in title)

    def _named(self, lead_in: LeadIn, section: Cue) -> Owner:
        cues = lead_in.cues
        if cues & Cue.PRIVATE and (cues & (Cue.NAME | Cue.ROLE | UNKNOWN) or not cues & (OURS | Cue.OTHER_BODY)):
            return Owner.PRIVATE
        # The body that runs the organization may have another name. It comes first under "Contact".
        is_publisher = section & Cue.WE or (lead_in.is_first_block and section & Cue.CONTACT)
        if cues & Cue.OTHER_BODY and not cues & OURS and not is_publisher:
            return Owner.OTHER_BODY
        if cues & (Cue.NAME | Cue.ROLE | Cue.REPRESENTATIVE):
            return self._person(lead_in, section)
        if cues & Cue.STRANGERS or (lead_in.is_labelled and not lead_in.is_close):
            return Owner.STRANGER if lead_in.is_labelled else Owner.TITLED
        if cues & Cue.OFFICE and section & Cue.NAME and not section & OURS and not self.is_legal:
            return Owner.NEAR_PERSON  # on somebody's card
        return Owner.OFFICE if cues & (Cue.OFFICE | Cue.WE) else Owner.ORGANIZATION

    def _person(self, lead_in: LeadIn, section: Cue) -> Owner:
        cues = lead_in.cues
        is_own_block = lead_in.past_address or (lead_in.is_close and not lead_in.below_address)
        if (cues | section) & Cue.HOME_OFFICE and cues & Cue.NAME:
            return Owner.PERSON
        if cues & Cue.OFFICE or (section & Cue.OFFICE and not section & PERSON):
            return Owner.STAFFED_OFFICE
        if not cues & (Cue.NAME | Cue.ROLE | UNKNOWN) and cues & OURS:
            return Owner.ORGANIZATION
        # An address with a label of its own, after a whole board or as the one for mail, is no one person's.
        is_apart = lead_in.is_set_off or (cues & Cue.NAMES and cues & Cue.CONTACT and not lead_in.is_close)
        if self.is_legal and lead_in.is_first_block and is_apart and not section & PERSON:
            return Owner.CONTACT
        if not is_own_block and (cues & Cue.REPRESENTATIVE or (self.is_legal and lead_in.below_address)):
            is_notice = self.is_legal or lead_in.below_address or self.reader.subject.kind == "business"
            return Owner.AFTER_REPRESENTATIVE if is_notice else Owner.REPRESENTATIVE
        if cues & Cue.ORGANIZATION:
            # Further down it is a group of the organization, with its leader's own details.
            return Owner.SHARED if lead_in.is_first_block else Owner.NEAR_PERSON
        speaks_for_it = cues & (Cue.REPRESENTATIVE | Cue.WE) or (self.is_legal and not cues & Cue.ROLE)
        return Owner.REPRESENTATIVE if speaks_for_it else Owner.PERSON


def _unnamed(lead_in: LeadIn, section: Cue) -> Owner:
    """Nothing nearby names an owner, so the heading does."""
    cues = lead_in.cues
    if section & (Cue.NAME | Cue.ROLE) and not section & OURS:
        return Owner.REPRESENTATIVE if section & Cue.REPRESENTATIVE else Owner.PERSON
    if section & Cue.NAME:
        return Owner.SHARED
    if cues & Cue.STRANGERS or ((cues | section) & Cue.PEOPLE and not section & Cue.OFFICE):
        return Owner.NEAR_PERSON
    if section & Cue.OTHER_BODY:
        return Owner.OTHER_BODY
    if cues & Cue.STRANGER or section & Cue.STRANGERS:
        return Owner.STRANGER if lead_in.is_labelled or section & Cue.STRANGERS else Owner.TITLED
    if section & OURS:
        return Owner.ORGANIZATION if section & Cue.ORGANIZATION else Owner.OFFICE
    return Owner.CONTACT if (cues | section) & Cue.CONTACT else Owner.NOBODY
