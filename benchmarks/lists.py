"""How long a large list takes to preview, import, export, search for duplicates and undo, on SQLite."""

import argparse
import os
import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.management import call_command

SYLLABLES = "ba be bo da del fa fen ga gor ha ki kum la lin ma mer no nu pa pol ra ri sa sol ta tur va wen zi zu"


def invented_list(count: int) -> bytes:
    """Each row has a website, a mailbox, a phone number and an address; one in ten is in the same town."""
    chance = random.Random(1)

    def word(syllables: int) -> str:
        return "".join(chance.choices(SYLLABLES.split(), k=syllables)).title()

    lines = ["Name;Art;Straße;PLZ;Ort;Land;Telefon;E-Mail;Webseite"]
    for number in range(count):
        town, host = word(3) if number % 10 else "Köln", f"site{number}.example"
        place = f"{word(2)}weg {number % 90 + 1};{10000 + number % 80000};{town};Deutschland"
        lines.append(f"Bücherhilfe {word(5)} e.V.;Verein;{place};0661 {400000 + number};info@{host};www.{host}")
    return "\r\n".join(lines).encode("cp1252")


@contextmanager
def timed(step: str) -> Iterator[None]:
    started, cpu_started = time.perf_counter(), time.process_time()
    yield
    print(f"{step:28}{time.perf_counter() - started:7.1f} s{time.process_time() - cpu_started:7.1f} s", flush=True)


def main(count: int) -> None:
    from organizations import objections
    from organizations.duplicates import suggesting
    from organizations.exports import exporting, formats
    from organizations.imports import importing, reading, undoing
    from organizations.models import Organization

    call_command("migrate", verbosity=0)
    objections.record("form", website="https://objected.example/")  # without any, no row would be screened
    content = invented_list(count)
    print(f"{count:,} rows, {len(content) / 1e6:.1f} MB\n{'':30}elapsed      CPU")
    with timed("upload"):
        upload = importing.draft(reading.read(content), "list.csv")
    with timed("preview"):
        importing.check(upload)
    with timed("import"):
        importing.start(upload, None)
        importing.run(upload)
    if Organization.objects.count() != count:
        raise SystemExit(f"Not every row became a record: {upload.counts}")
    with timed("search for duplicates"):
        suggesting.refresh()
    with timed("export as CSV"):
        sum(map(len, formats.as_csv(exporting.records(exporting.begin("csv"), Organization.objects.all()))))
    with timed("export as XLSX"), tempfile.TemporaryFile() as file:
        formats.write_xlsx(exporting.records(exporting.begin("xlsx"), Organization.objects.all()), file)
    with timed("undo"):
        undoing.start(upload)
        undoing.run(upload)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=50_000)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(BETFRIKA_DATA_DIR=folder, DATABASE_URL="", DJANGO_SETTINGS_MODULE="betfrika.settings")
        django.setup()
        main(parser.parse_args().rows)
