"""The labelled sites, and how what we find on them is compared with their labels.

`python -m tests.crawling.extract.labelled [FILE.toml …]` prints the mistakes, precision and recall. The mistakes
that we know of are that output, saved as `mistakes.txt` beside the sites. `--explain HOST` shows the sums for one site.
"""

import re
import sys
import tomllib
from pathlib import Path

from crawling.extract.document import parse
from crawling.extract.explanation import explained
from crawling.extract.findings import candidates_of, conclude, read_page
from organizations.values.types import Subject

FOLDER = Path(__file__).parent / "sites"


def sites(*paths):
    paths = paths or sorted(FOLDER.glob("*.toml"))
    return [site for path in paths for site in tomllib.loads(Path(path).read_text(encoding="utf-8"))["site"]]


def read(site):
    subject = Subject(site["name"], site["city"], site["country"], site["kind"], site["host"])
    origin = f"https://{site['host'].partition('/')[0]}"
    return [read_page(parse(html, origin + path), subject) for path, html in site["pages"].items()], subject


def visit(site):
    return conclude(*read(site))


def candidates(site):
    return candidates_of(*read(site))


def label_of(value, site):
    return next(
        (label for label in ("ours", "personal") if comparable(value.text) in map(comparable, site[label])), "other"
    )


def comparable(text):
    """An address counts by its numbers, or else its last word: where its street line begins is a matter of taste."""
    if ", " not in text or re.match(r"(VR|HRB) ", text):
        return text
    return " ".join(sorted(re.findall(r"\d+", text))) or text.rpartition(" ")[2].lower()


def found_in(findings, personal):
    contacts = [found for found in findings.contacts if found.value.kind != "form"]
    return {comparable(found.value.text): found.value.text for found in contacts if found.verdict.personal == personal}


def mistakes(site, findings):
    found = found_in(findings, personal=False)
    ours, theirs = ({comparable(text): text for text in site[label]} for label in ("ours", "personal"))
    in_review = found_in(findings, personal=True).keys()
    for mistake, keys in [
        ("held back", ours.keys() & in_review - found.keys()),
        ("missed", ours.keys() - found - in_review),
        ("wrong", found.keys() - ours - theirs.keys()),
        ("LEAKED", found.keys() & theirs),
        ("not marked", theirs.keys() - found - in_review),
    ]:
        yield from (f"{site['host']}: {mistake} {(ours | theirs | found)[key]}" for key in sorted(keys))
    for name in ("legal_form", "languages"):
        if getattr(findings, name) != site.get(name, getattr(findings, name)):
            yield f"{site['host']}: {name} {getattr(findings, name)!r}"


def report(paths):
    right = exported = labelled = leaked = personal = 0
    for site in sites(*paths):
        findings = visit(site)
        for mistake in mistakes(site, findings):
            print(mistake)
        found = found_in(findings, personal=False).keys()
        ours, theirs = (set(map(comparable, site[label])) for label in ("ours", "personal"))
        right, exported, labelled = right + len(found & ours), exported + len(found), labelled + len(ours)
        leaked, personal = leaked + len(found & theirs), personal + len(theirs)
    figures = (
        f"precision {right}/{exported}, recall {right}/{labelled}, {leaked} of {personal} personal values exported"
    )
    print(figures, file=sys.stderr)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--explain"]:
        chosen = [site for site in sites() if site["host"] in sys.argv[2:]]
        print(*(line for site in chosen for one in candidates(site) for line in explained(one)), sep="\n")
    else:
        report(sys.argv[1:])
