"""The steps of a journey in which staff run a quarter: sheets, entries, changes in bulk, handovers and saved views."""

import itertools
from contextlib import contextmanager
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from django.contrib.auth.models import Group, User
from django.utils import timezone
from hypothesis import strategies as st
from hypothesis.stateful import rule

from organizations.models import Event, Organization
from organizations.models.outreach import Mailing, PartnerContact
from organizations.models.saved_view import SavedView
from organizations.values.normalize import normalize
from tests import helpers
from tests.journeys import world
from tests.journeys.quarter_promises import LIST
from tests.journeys.world import CHOICE, PERSON

DAYS_AGO = st.sampled_from([0, 0, 3, 40])
KINDS = st.sampled_from(["note", "call", "mail", "meeting", "letter", "reply"])
# What staff type, and what it amounts to.
AMOUNTS = [
    ({"books": "1250", "boxes": "12", "euros": ""}, {"books": 1250, "boxes": 12}),
    ({"books": "", "boxes": "", "euros": "1.250,50"}, {"euros": Decimal("1250.50")}),
    ({"books": "7", "boxes": "0", "euros": "0.10"}, {"books": 7, "euros": Decimal("0.10")}),
]
IN_BULK = [
    *(("set_stage", "stage", stage) for stage in ("new", "contacted", "partner", "declined")),
    *(("set_priority", "priority", priority) for priority in ("high", "medium")),
    ("set_follow_up", "follow_up_on", date(2070, 6, 1)),
]
# The address of each view, and whom it holds.
VIEWS = {
    "country=DE": {"country": "DE"},
    "stage=new&stage=partner&stage=declined": {"stage__in": ["new", "partner", "declined"]},
    "priority=high&priority=low&order=suggested": {"priority__in": ["high", "low"]},
}


class Entry(NamedTuple):
    organization: int
    kind: str
    day: date
    totals: dict  # of goods, such as {"given-books": 7}


def days_ago(days):
    return timezone.localdate() - timedelta(days=days)


class QuarterSteps:
    def hire_colleagues(self):
        self.first_day, self.entry_numbers = timezone.localdate(), itertools.count(1)
        self.erased_people = {}  # (name, e-mail): which of the two was erased. This outlives a restore.
        self.has_taken_refusal_back = False
        for name in ("Amara", "Jonas"):
            colleague = User.objects.create_user(name.lower(), first_name=name, is_staff=True)
            colleague.groups.add(Group.objects.get(name="Outreach"))

    # Follow-up sheets

    @rule(sheet=st.sampled_from(world.SHEETS), afterwards=st.sampled_from(["", "", "again", "undo"]))
    def import_sheet(self, sheet, afterwards=""):
        upload, pks = self.run_import([one.row for one in sheet], world.sheet_as_csv(sheet))
        for one, pk in zip(sheet, pks, strict=True):
            if pk and one.stage in world.NO_COLD_MAIL and pk not in self.given.reopened:
                self.given.marked.setdefault(pk, {})[upload.pk] = world.NO_COLD_MAIL[one.stage]
        if afterwards == "again":
            before = self.relationships()
            self.import_sheet(sheet)
            assert self.relationships() == before, "the same sheet changed something the second time"
        elif afterwards == "undo":
            self.undo(upload)

    def relationships(self):
        columns = ["pk", "stage", "owner", "priority", "follow_up_on", "tags", "partner_contacts"]
        return set(Organization.objects.values_list(*columns))

    @contextmanager
    def keeping_what_staff_set(self):
        """Around an import or its undoing. A mailing or a reply may well move on from what staff set."""
        held = self.still_as_chosen()
        yield
        stages = dict(Organization.objects.values_list("pk", "stage"))
        for pk, name, value in held - self.still_as_chosen():
            # A list may tell what came of "contacted", and a refusal ends the follow-up.
            may_change = value == "contacted" or (name, stages.get(pk)) == ("follow_up_on", "declined")
            assert pk not in stages or may_change, "what staff set was changed"

    def still_as_chosen(self):
        return {
            (pk, name, value)
            for (pk, name), value in self.given.chosen.items()
            if Organization.objects.filter(pk=pk, **{name: value}).exists()
        }

    @rule(person=st.sampled_from(world.CONTACT_PERSONS), by_name=st.booleans())
    def erase_contact_person(self, person, by_name):
        name, mailbox = person
        if not PartnerContact.objects.filter(name=name).exists():
            self.import_sheet(world.SHEETS[0])
        theirs = set(Organization.objects.active().filter(partner_contacts__name=name).values_list("pk", flat=True))
        assert self.listed(q=name) == theirs, "the search missed a contact person"
        if not theirs:
            return
        helpers.erase(name if by_name else normalize("email", mailbox), self.user)
        self.erased_people[person] = name if by_name else mailbox
        self.import_sheet(world.SHEETS[0])
        self.no_erased_person_is_found()

    # Entries

    @rule(choice=CHOICE, kind=KINDS, days=DAYS_AGO)
    def log_entry(self, choice, kind, days):
        if organization := self.staff_pick(choice):
            text, day = f"Entry {next(self.entry_numbers)}", days_ago(days)
            happened = "" if kind == "note" else kind
            helpers.save_relationship(self.client, organization, happened=happened, text=text, day=day)
            self.given.entries[text] = Entry(organization.pk, kind, day, {})
            self.note_work(organization)

    @rule(choice=CHOICE, direction=st.sampled_from(["given", "received"]), days=DAYS_AGO)
    def record_goods(self, choice, direction, days):
        if organization := self.staff_pick(choice):
            text, day = f"Entry {next(self.entry_numbers)}", days_ago(days)
            typed, totals = self.goods(direction, choice)
            for _click in range(2):
                self.client.post(helpers.record_url(organization, "goods"), typed | {"text": text, "day": day})
            self.given.entries[text] = Entry(organization.pk, "goods", day, totals)
            self.note_work(organization)

    def goods(self, direction, choice):
        typed, amounts = AMOUNTS[choice % len(AMOUNTS)]
        totals = {f"{direction}-{unit}": amount for unit, amount in amounts.items()}
        return typed | {"direction": direction, "destination": ["Kinshasa", "Lomé"][choice % 2]}, totals

    @rule(choice=CHOICE, kind=KINDS, days=DAYS_AGO, is_removed=st.booleans())
    def correct_entry(self, choice, kind, days, is_removed):
        typed_by_staff = Event.objects.filter(text__startswith="Entry ", organization__in=Organization.objects.active())
        if not typed_by_staff.exists():
            self.log_entry(choice, "meeting", 0)
        if not (event := self.pick(typed_by_staff, choice)):
            return
        url = helpers.record_url(event.organization, f"entry/{event.pk}")
        form, entry = helpers.form_on(self.client, url), self.given.entries.pop(event.text)
        if is_removed:
            self.client.post(url, form | {"remove": ""})
            return
        text, day = f"Entry {next(self.entry_numbers)}", days_ago(days)
        if entry.kind == "goods":
            kind, (typed, totals) = "goods", self.goods("given", choice)
        else:
            typed, totals = {"kind": kind}, {}
        self.client.post(url, form | typed | {"text": text, "day": day})
        self.given.entries[text] = Entry(entry.organization, kind, day, totals)
        self.note_work(event.organization)

    # Many at once

    def selection(self, choice):
        """All, or every second one. It may hold records that were closed after the list was opened."""
        pks = list(Organization.objects.order_by("pk").values_list("pk", flat=True))
        return Organization.objects.filter(pk__in=[pks, pks[::2], pks[1::2]][choice % 3])

    def act_on(self, selection, action, name, value, **more):
        """Gives those that it changed."""
        closed = Organization.objects.closed().order_by("pk").values_list("pk", name)
        closed_before, changing = list(closed.all()), list(selection.active().exclude(**{name: value}))
        ticked = {"action": action, "_selected_action": [one.pk for one in selection], "apply": ""}
        self.client.post(f"{LIST}?hidden=too", ticked | {name: value} | more)
        assert not selection.active().exclude(**{name: value}).exists(), "a change in bulk missed one"
        assert list(closed.all()) == closed_before, "a closed record was changed"
        return changing

    @rule(choice=CHOICE, change=st.sampled_from(IN_BULK))
    def set_in_bulk(self, choice, change):
        action, name, value = change
        selection = self.selection(choice)
        ticked, before = list(selection.active()), self.relationships()
        changed = self.act_on(selection, action, name, value)
        worked_on = {pk for pk, *_rest in before - self.relationships()}
        for organization in ticked:
            if organization in changed or value in world.NO_COLD_MAIL.values():  # even if a list had said the same
                self.note_choice(organization, name, value)
            if organization.pk in worked_on:
                self.note_work(organization)

    def note_choice(self, before, name, value):
        """`before` is the organization as it was."""
        self.given.chosen[before.pk, name] = value
        if name != "stage":
            return
        self.has_taken_refusal_back |= before.stage == "declined"
        self.given.marked[before.pk] = {PERSON: value} if value in world.NO_COLD_MAIL.values() else {}
        if value == "new" or (value == "contacted" and before.stage != "new"):
            self.given.reopened.add(before.pk)

    @rule(choice=CHOICE, then_leaves=st.booleans())
    def hand_over(self, choice, then_leaves):
        if not (colleague := self.pick(User.objects.filter(is_active=True, is_superuser=False), choice)):
            return
        for organization in self.act_on(self.selection(choice), "assign", "owner", colleague.pk, note="Yours now"):
            self.note_choice(organization, "owner", colleague.pk)
        if then_leaves:
            self.switch_off(colleague)

    def switch_off(self, leaver):
        successor = User.objects.filter(is_active=True).exclude(pk=leaver.pk).latest("pk")
        theirs = list(Organization.objects.filter(owner=leaver))
        typed = {"username": leaver.username, "first_name": leaver.first_name, "groups": [leaver.groups.get().pk]}
        question = self.client.post(f"/admin/auth/user/{leaver.pk}/change/", typed).url
        assert question.endswith("/take-over/") == bool(theirs)
        if theirs:
            self.client.post(question, {"successor": successor.pk, "note": "They have left"})
        assert set(theirs) <= set(Organization.objects.filter(owner=successor)), "work was left with one who has gone"
        for organization in theirs:
            self.note_choice(organization, "owner", successor.pk)

    # Saved views

    @rule(query=st.sampled_from(list(VIEWS)))
    def mail_saved_view(self, query):
        self.client.post(f"{LIST}views/new/?{query}", {"name": query})  # refused if it was saved earlier
        view, earlier = SavedView.objects.get(name=query), list(Mailing.objects.values_list("pk", flat=True))
        held = set(Organization.objects.active().filter(**VIEWS[query]).values_list("pk", flat=True))
        self.set_rule_for_germany("allowed")
        self.client.post(f"{LIST}views/{view.pk}/write/")
        mailing = Mailing.objects.exclude(pk__in=earlier).first()
        assert set(mailing.recipients.values_list("organization", flat=True) if mailing else ()) == held, "not the view"
        if mailing:
            self.send(self.with_texts(mailing), query)

    # What becomes of `self.given` when records go

    def merge_history(self, absorbed, merged):
        given = self.given
        given.marked.setdefault(merged.pk, {}).update(given.marked.pop(absorbed.pk, {}))
        given.reopened = {merged.pk if pk == absorbed.pk else pk for pk in given.reopened}
        for (pk, name), value in list(given.chosen.items()):
            if pk == absorbed.pk and merged.serializable_value(name) == value:
                given.chosen[merged.pk, name] = value
        for text, entry in given.entries.items():
            if entry.organization == absorbed.pk:
                given.entries[text] = entry._replace(organization=merged.pk)

    def forget_history_of_the_gone(self):
        given, there = self.given, set(Organization.objects.values_list("pk", flat=True))
        given.entries = {text: entry for text, entry in given.entries.items() if entry.organization in there}
        given.marked = {pk: marks for pk, marks in given.marked.items() if pk in there}
        given.chosen = {(pk, name): value for (pk, name), value in given.chosen.items() if pk in there}
        given.reopened &= there

    def restore_history(self):
        """A refusal that staff took back after the backup does not return with it."""
        self.forget_history_of_the_gone()
        if self.has_taken_refusal_back:
            for one in Organization.objects.filter(stage__in=["new", "contacted"]):
                if "declined" in self.given.marked.get(one.pk, {}).values():
                    del self.given.marked[one.pk]
                    self.given.reopened.add(one.pk)
