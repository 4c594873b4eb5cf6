"""Time `crawl` on many invented sites, at the real pace: `python -m benchmarks.crawl [SITES]`."""

import os
import random
import resource
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from subprocess import DEVNULL, PIPE, run

from demo.sites import SITES
from demo.web import Hit, Web

LATENCY = 0.15
PAUSE = 3
MODEL = next(site for site in SITES if site.host == "lesebruecke.example")


def theme() -> str:
    """What a site builder wraps around each page: some 60 kB of styles, cards and links."""
    dice = random.Random(7)
    words = f"{MODEL.summary} {MODEL.about}".split()
    styles = "".join(f".card-{n}{{padding:{n}px;border-color:#{dice.getrandbits(24):06x}}}" for n in range(900))
    cards = "".join(
        f'<section class="card card-{n} with-shadow"><div class="card-body text-start">'
        f'<a href="/blog/{n}">{" ".join(dice.choices(words, k=4))}</a></div></section>'
        for n in range(150)
    )
    return f"<style>{styles}</style>{cards}</body>"


def serve(web: Web, hosts: list[str]) -> None:
    wrapping, pages = theme(), MODEL.pages()

    def page(hit: Hit) -> str:
        return str(pages[hit.path]).replace(MODEL.host, hit.host).replace("</body>", wrapping)

    for host in hosts:
        web.serve(host, {path: page if isinstance(pages[path], str) else pages[path] for path in pages})
        web.certify(host)


def main(count: int) -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(8192, hard := resource.getrlimit(resource.RLIMIT_NOFILE)[1]), hard))
    hosts = [f"lesebruecke{number}.example" for number in range(count)]
    with tempfile.TemporaryDirectory() as name, Web(folder := Path(name), LATENCY) as web:
        serve(web, hosts)
        settings = {"BETFRIKA_DATA_DIR": name, "CRAWLER_PROXY": web.url, "CRAWLER_CA_BUNDLE": str(web.ca_bundle)}

        def manage(*arguments: str) -> str:
            command = [sys.executable, "manage.py", *arguments]
            environment = {"PATH": os.environ["PATH"], **settings}
            return run(command, env=environment, check=True, stdout=PIPE, stderr=DEVNULL, text=True).stdout

        (folder / "list.csv").write_text("name,country,website\n" + "".join(f"{host},DE,{host}\n" for host in hosts))
        manage("migrate")
        manage("import_organizations", f"{name}/list.csv")
        before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
        manage("crawl")
        seconds, after = time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        found = manage("export_organizations", "--format", "csv").count("info@")
        stored = sum(path.stat().st_size for path in folder.glob("*.sqlite3*"))

    log = sorted(web.log, key=lambda hit: (hit.host, hit.started))
    hurried = {a.host for a, b in pairwise(log) if a.host == b.host and b.started - a.ended < PAUSE}
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{count} sites in {seconds:.1f} s: {found} found, {len(hurried)} hurried")
    print(
        f"a site: {len(log) / count:.1f} requests, {cpu / count * 1000:.0f} ms of CPU, {stored / count / 1000:.0f} kB"
    )
    print(f"largest process: {after.ru_maxrss // (2**20 if sys.platform == 'darwin' else 2**10)} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
