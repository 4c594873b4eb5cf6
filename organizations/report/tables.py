"""The report's figures, counted and set in tables beside those of the period before."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import pgettext

from organizations.models.event import DELETED_MAILING
from organizations.models.goods import Goods
from organizations.report import figures
from organizations.report.figures import By, Figure, GoodsEntry, Outcome, Total
from organizations.report.periods import Period
from organizations.values.text import fold

OF_ORGANIZATIONS = (By.MAILING, By.COUNTRY, By.COLLEAGUE)
LAST_ROWS = (str(DELETED_MAILING), figures.NOT_SHOWN, figures.NONE)


class Number(NamedTuple):
    figure: Figure
    value: int | Decimal

    @property
    def text(self) -> str:
        return figures.as_number(self.figure.what, self.value)

    @property
    def with_unit(self) -> str:
        what = self.figure.what
        return figures.with_unit(what, self.value) if isinstance(what, Total) else self.text

    @property
    def url(self) -> str:
        query = {"figure": str(self.figure)}
        if isinstance(self.figure.what, Total):
            return reverse("report_goods", query=query)
        return reverse("admin:organizations_organization_changelist", query=query | {"hidden": "too"})


class Pair(NamedTuple):
    now: Number
    before: Number

    @property
    def label(self) -> str:
        return str(self.now.figure.what.label)

    @property
    def most(self) -> int | Decimal:
        return max(self.now.value, self.before.value)


class Row(NamedTuple):
    name: str
    cells: list[tuple[str, list[Pair]]]  # each with its column's title


class Table(NamedTuple):
    by: By
    rows: list[Row]
    total: Row
    counts_twice: bool  # whether an organization stands in several rows of one column


class Report:
    def __init__(self, period: Period) -> None:
        self.period, self.before = period, period.before
        self.values: dict[Figure, int | Decimal] = defaultdict(int)
        self.goods: list[GoodsEntry] = []
        for one in (self.before, self.period):
            for outcome in Outcome:
                self._count(outcome, one)
            self._add_up(one)

    def _count(self, outcome: Outcome, period: Period) -> None:
        rows = set(figures.entries(outcome, period).values_list("organization", *map(str, OF_ORGANIZATIONS)))
        self.values[Figure(outcome, period)] = len({row[0] for row in rows})
        for column, by in enumerate(OF_ORGANIZATIONS, 1):
            groups = defaultdict(set)
            for row in rows:
                groups[row[column]].add(row[0])
            for value, organizations in groups.items():
                self.values[Figure(outcome, period, by, figures.key_of(value))] = len(organizations)

    def _add_up(self, period: Period) -> None:
        for entry in figures.goods(period):
            self.goods.append(entry)
            for total, amount in entry.amounts.items():
                self.values[Figure(total, period)] += amount
                for by in By:
                    self.values[Figure(total, period, by, figures.key_of(getattr(entry, by)))] += amount

    def pair(self, what: Outcome | Total, by: By | None = None, key: str = "") -> Pair:
        both = (Figure(what, period, by, key) for period in (self.period, self.before))
        return Pair(*(Number(figure, self.values.get(figure, 0)) for figure in both))

    def outcomes(self) -> list[Pair]:
        return [self.pair(outcome) for outcome in Outcome]

    def totals(self) -> list[Pair]:
        return [self.pair(total) for total in Total]

    def tables(self) -> list[Table]:
        """Those that have a row."""
        return [table for table in map(self.table, By) if table.rows]

    def table(self, by: By) -> Table:
        keys = {figure.key for figure in self.values if figure.by == by}
        names = figures.row_names(by, keys, self.goods)

        def largest_first(key: str) -> tuple[object, ...]:
            sizes = [-self.pair(what, by, key).now.value for what in (*Outcome, *Total)]
            return key in LAST_ROWS, sizes, fold(names[key]), key

        rows = [Row(names[key], self._cells(by, by, key)) for key in sorted(keys, key=largest_first)]
        counts_twice = any(
            sum(self.values.get(Figure(outcome, period, by, key), 0) for key in keys)
            > self.values[Figure(outcome, period)]
            for outcome in Outcome
            for period in (self.period, self.before)
        )
        return Table(by, rows, Row(pgettext("report", "In all"), self._cells(by)), counts_twice)

    def _cells(self, table: By, by: By | None = None, key: str = "") -> list[tuple[str, list[Pair]]]:
        """Of one row, or else of the whole. Amounts that neither period has are left out."""
        outcomes: Iterable[Outcome] = Outcome if table in OF_ORGANIZATIONS else ()
        cells = [(str(outcome.label), [self.pair(outcome, by, key)]) for outcome in outcomes]
        titles = {
            Goods.Direction.GIVEN: pgettext("report", "Given"),
            Goods.Direction.RECEIVED: pgettext("report", "Received"),
        }
        for direction, title in titles.items() if self.goods else ():
            pairs = [self.pair(total, by, key) for total in Total if total.direction == direction]
            cells.append((title, [pair for pair in pairs if pair.most]))
        return cells
