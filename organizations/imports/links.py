"""The links behind the cells' texts, as in a table that was pasted from a web page."""

from collections import Counter
from urllib.parse import unquote

from django.utils.translation import gettext as _

from organizations.imports import columns
from organizations.imports.contents import MAILBOX, is_web_address
from organizations.imports.tables import Linked, Table
from organizations.values.social import is_social
from organizations.values.websites import domain_of, host_of, normalize_website
from organizations.values.words import table as word_table

ADDRESSES = ("website", "email", "social", "form")  # columns in which a link takes its text's place


def unfold(table: Table, most_columns: int) -> None:
    """Put each link where a cell's text would be read: into its own cell, or into a new column."""
    linked = {place for line in table.lines for place, cell in enumerate(line.cells) if isinstance(cell, Linked)}
    for place in sorted(linked.intersection(range(len(table.headers)))):
        cells = [line.cells[place] if place < len(line.cells) else "" for line in table.lines]
        links = [_address(cell) for cell in cells]
        if table.mapping[place] in ADDRESSES:
            for line, link in zip(table.lines, links, strict=True):
                if link:
                    line.cells[place] = link
            continue
        links = ["" if "/" in link and _is_about_them(link) else link for link in links]
        if any(links) and len(table.headers) < most_columns:
            _add_column(table, place, links)


def _address(cell: str) -> str:
    """Where the text is an address itself, that counts: a copied cell often keeps the link of its original."""
    if not isinstance(cell, Linked):
        return ""
    if (MAILBOX.search(cell) or is_web_address(cell)) and not cell.endswith(("..", "…")):
        return ""
    scheme, _colon, rest = cell.link.partition(":")
    if scheme.lower() == "mailto":
        return unquote(rest.partition("?")[0])
    return cell.link if is_web_address(cell.link) else ""


def _is_about_them(link: str) -> bool:
    """A map, an encyclopaedia or a phone book. A site that Google hosts is their own."""
    url = normalize_website(link)
    is_listing = domain_of(url).partition(".")[0] in word_table("listings.directories")
    return is_listing and not host_of(url).startswith("sites.") and not is_social(url)


def _add_column(table: Table, place: int, links: list[str]) -> None:
    width, header = len(table.headers), table.headers[place]
    for line, link in zip(table.lines, links, strict=True):
        if link or len(line.cells) > width:
            line.cells.extend([""] * (width - len(line.cells)))
            line.cells.insert(width, link)
    is_theirs = table.mapping[place] in ("name", "") and not columns.is_foreign(header) and not _is_directory(links)
    table.headers.append(_("Link behind “%(column)s”") % {"column": header or place + 1})
    table.mapping.append("link" if is_theirs else "")
    table.link_columns += 1


def _is_directory(links: list[str]) -> bool:
    """Whether most lead to one site: then they are the pages of the directory that the table was copied from."""
    sites = [url for link in links if "@" not in link and (url := normalize_website(link)) and not is_social(url)]
    most = max(Counter(map(domain_of, set(sites))).values(), default=0)
    return most > 1 and 2 * most > len(set(sites))
