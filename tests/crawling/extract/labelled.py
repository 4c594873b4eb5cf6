"""The labelled sites, and how what we find on them is compared with their labels.

`python -m tests.crawling.extract.labelled [REGION…]` prints the mistakes, precision and recall.
"""

import re
import sys
import tomllib
from pathlib import Path

from crawling.extract.document import parse
from crawling.extract.findings import conclude, read_page
from organizations.values.types import Subject

FOLDER = Path(__file__).parent / "sites"


def sites(*regions):
    paths = [FOLDER / f"{name}.toml" for name in regions] or sorted(FOLDER.glob("*.toml"))
    return [site for path in paths for site in tomllib.loads(path.read_text(encoding="utf-8"))["site"]]


def visit(site):
    subject = Subject(site["name"], site["city"], site["country"], site["kind"], site["host"])
    origin = f"https://{site['host'].partition('/')[0]}"
    return conclude([read_page(parse(html, origin + path), subject) for path, html in site["pages"].items()], subject)


def comparable(text):
    """An address counts by its numbers, or else its last word: where its street line begins is a matter of taste."""
    if ", " not in text or re.match(r"(VR|HRB) ", text):
        return text
    return " ".join(sorted(re.findall(r"\d+", text))) or text.rpartition(" ")[2].lower()


def found_in(findings, personal):
    contacts = [found for found in findings.contacts if found.value.kind != "form"]
    return {comparable(found.value.text): found.value.text for found in contacts if found.verdict.personal == personal}


def report(regions):
    right = exported = labelled = leaked = personal = 0
    for site in sites(*regions):
        findings = visit(site)
        found = found_in(findings, personal=False)
        ours, theirs = ({comparable(text): text for text in site[label]} for label in ("ours", "personal"))
        for mistake, keys in [
            ("missed", ours.keys() - found),
            ("wrong", found.keys() - ours - theirs.keys()),
            ("LEAKED", found.keys() & theirs),
            ("not marked", theirs.keys() - found - found_in(findings, personal=True).keys()),
        ]:
            for key in keys:
                print(f"{site['host']}: {mistake} {(ours | theirs | found)[key]}")
        for name in ("legal_form", "languages"):
            if getattr(findings, name) != site.get(name, getattr(findings, name)):
                print(f"{site['host']}: {name} {getattr(findings, name)!r}")
        right, exported, labelled = right + len(found.keys() & ours), exported + len(found), labelled + len(ours)
        leaked, personal = leaked + len(found.keys() & theirs), personal + len(theirs)
    print(f"precision {right}/{exported}, recall {right}/{labelled}, {leaked} of {personal} personal values exported")


if __name__ == "__main__":
    report(sys.argv[1:])
