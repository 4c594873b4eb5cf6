"""Whose a value is by its place on the page: the label beside it, a name in its block, the heading above."""

from enum import StrEnum

from crawling.extract.cues import DECISIVE, OURS, PERSON, UNKNOWN, Cue
from crawling.extract.mentions import Mention
from crawling.extract.trails import Tracker, Trail, relevant
from organizations.values.places.words import POSTCODE_DIGITS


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


class Context(Tracker):
    def owner(self, mention: Mention) -> Owner:
        value, line = mention.value, self.sheet.line_at(mention.start)
        if self.lines[line].zone == "comments":
            return Owner.PERSON
        trail, section = self.trail(mention), self.section(line) & relevant(value)
        note = self.note(mention, trail)
        is_in_their_section = section & Cue.THIRD_PARTY and not trail.cues & (Cue.ORGANIZATION | Cue.WE)
        if (trail.cues | note) & Cue.THIRD_PARTY & relevant(value) or is_in_their_section:
            return Owner.THIRD_PARTY
        if note & PERSON:
            trail = Trail(trail.cues & Cue.OFFICE | note, is_close=True)
        elif not trail.cues & PERSON:
            trail.cues |= note & Cue.OFFICE
        if value.kind == "address":
            trail.past_address = True
            if value.parts["country"] not in POSTCODE_DIGITS and trail.cues & Cue.STRANGERS:
                trail.cues = trail.cues & ~Cue.STRANGERS | Cue.STRANGER  # there, houses have names
        return self._named(trail, section) if trail.cues & DECISIVE else _unnamed(trail, section)

    def _named(self, trail: Trail, section: Cue) -> Owner:
        cues = trail.cues
        if cues & Cue.PRIVATE and (cues & (Cue.NAME | Cue.ROLE | UNKNOWN) or not cues & (OURS | Cue.OTHER_BODY)):
            return Owner.PRIVATE
        # The body that runs the organization may have another name. It comes first in a legal notice.
        is_publisher = section & Cue.WE or (self.is_legal and trail.is_first_block and section & Cue.CONTACT)
        if cues & Cue.OTHER_BODY and not cues & OURS and not is_publisher:
            return Owner.OTHER_BODY
        if cues & (Cue.NAME | Cue.ROLE | Cue.REPRESENTATIVE):
            return self._person(trail, section)
        if cues & Cue.STRANGERS or (trail.is_labelled and not trail.is_close):
            return Owner.STRANGER if trail.is_labelled else Owner.TITLED
        return Owner.OFFICE if cues & (Cue.OFFICE | Cue.WE) else Owner.ORGANIZATION

    def _person(self, trail: Trail, section: Cue) -> Owner:
        cues = trail.cues
        is_own_block = trail.past_address or (trail.is_close and not trail.below_address)
        if cues & Cue.OFFICE or (section & Cue.OFFICE and not section & PERSON):
            return Owner.STAFFED_OFFICE
        if not cues & (Cue.NAME | Cue.ROLE | UNKNOWN) and cues & OURS:
            return Owner.ORGANIZATION
        if not is_own_block and (cues & Cue.REPRESENTATIVE or (self.is_legal and trail.below_address)):
            is_notice = self.is_legal or trail.below_address or self.reader.subject.kind == "business"
            return Owner.AFTER_REPRESENTATIVE if is_notice else Owner.REPRESENTATIVE
        if cues & Cue.ORGANIZATION:
            # Further down it is a group of the organization, with its leader's own details.
            return Owner.SHARED if trail.is_first_block else Owner.NEAR_PERSON
        speaks_for_it = cues & (Cue.REPRESENTATIVE | Cue.WE) or (self.is_legal and not cues & Cue.ROLE)
        return Owner.REPRESENTATIVE if speaks_for_it else Owner.PERSON


def _unnamed(trail: Trail, section: Cue) -> Owner:
    """Nothing nearby names an owner, so the heading does."""
    cues = trail.cues
    if section & (Cue.NAME | Cue.ROLE) and not section & OURS:
        return Owner.REPRESENTATIVE if section & Cue.REPRESENTATIVE else Owner.PERSON
    if cues & Cue.STRANGERS or ((cues | section) & Cue.PEOPLE and not section & Cue.OFFICE):
        return Owner.NEAR_PERSON
    if section & Cue.OTHER_BODY:
        return Owner.OTHER_BODY
    if cues & Cue.STRANGER or section & Cue.STRANGERS:
        return Owner.STRANGER if trail.is_labelled or section & Cue.STRANGERS else Owner.TITLED
    if section & OURS:
        return Owner.ORGANIZATION if section & Cue.ORGANIZATION else Owner.OFFICE
    return Owner.CONTACT if (cues | section) & Cue.CONTACT else Owner.NOBODY
