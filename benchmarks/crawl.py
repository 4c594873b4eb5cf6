"""Many invented sites at the real pace: time and memory of `crawl` and of `up`, and how the admin answers meanwhile."""

import argparse
import contextlib
import os
import random
import re
import resource
import sqlite3
import statistics
import subprocess
import tempfile
import threading
import time
import zlib
from http.client import HTTPConnection
from pathlib import Path

from benchmarks.pages import PAGE_KILOBYTES, builder_page
from betfrika.lib import tuning
from demo.sites import SITES
from demo.web import Hit, Web
from tests.cluster.product import Product, hurried
from tests.cluster.servers import free_port

LATENCY = 0.15
PAUSE = 3
WEIGHTS = {"light": ([60], 1000), "heavy": (PAGE_KILOBYTES, 500)}  # the pages' kilobytes, and how many sites
SIGN_IN = """from django.test import Client
client = Client()
client.force_login(User.objects.create_superuser("bench"), "django.contrib.auth.backends.ModelBackend")
print(client.cookies["sessionid"].value)"""
MODEL = next(site for site in SITES if site.host == "lesebruecke.example")


def serve(web: Web, hosts: list[str], kilobytes: list[int]) -> None:
    chance, pages = random.Random(7), MODEL.pages()
    designs = [builder_page(chance, size) for size in kilobytes]

    def page(hit: Hit) -> str:
        design = designs[zlib.crc32(hit.host.encode()) % len(designs)]
        return str(pages[hit.path]).replace(MODEL.host, hit.host).replace("</body>", f"{design}</body>")

    for host in hosts:
        web.serve(host, {path: page if isinstance(pages[path], str) else pages[path] for path in pages})
        web.certify(host)


class Memory(threading.Thread):
    """The most that a process and its children take together, with shared pages counted once. Linux only."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        super().__init__(daemon=True)
        self.process, self.megabytes = process, 0
        self.start()

    def run(self) -> None:
        while self.process.returncode is None:
            self.megabytes = max(self.megabytes, self.kilobytes() // 1024)
            time.sleep(2)

    def kilobytes(self) -> int:
        total = 0
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if os.getpgid(int(folder.name)) == self.process.pid:
                    total += sum(map(int, re.findall(r"^Pss: +(\d+)", (folder / "smaps_rollup").read_text(), re.M)))
        return total


def time_crawl(product: Product, count: int) -> None:
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    memory = Memory(process := product.start("crawl", process_group=0))
    process.wait()
    seconds, after = time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"crawl: {seconds:.1f} s, {cpu / count * 1000:.0f} ms of CPU a site, {memory.megabytes} MB in all processes")


def time_up(product: Product, count: int) -> None:
    cookie = {"Cookie": f"sessionid={product.run('shell', '--command', SIGN_IN).split()[-1]}"}
    started, waits, port = time.monotonic(), [], free_port()
    memory = Memory(process := product.start("up", "--port", str(port), stdout=subprocess.DEVNULL, process_group=0))
    while visits_done(product) < count:
        time.sleep(1)
        for path in ["/admin/", "/admin/organizations/organization/"] if product.web.log else []:
            asked, browser = time.monotonic(), HTTPConnection("127.0.0.1", port)
            browser.request("GET", path, headers=cookie)
            if (status := browser.getresponse().status) != 200:
                raise SystemExit(f"{path} answered {status}")
            waits.append(1000 * (time.monotonic() - asked))
    print(
        f"up: {time.monotonic() - started:.1f} s, {memory.megabytes} MB in all processes; the admin answered in ",
        end="",
    )
    print(f"{statistics.median(waits):.0f} ms (median), {max(waits):.0f} ms at worst")
    process.terminate()
    process.wait()


def visits_done(product: Product) -> int:
    with contextlib.closing(sqlite3.connect(product.folder / "data/betfrika.sqlite3")) as database:
        return database.execute("SELECT COUNT(*) FROM crawling_visit WHERE state = 'done'").fetchone()[0]


def main(weight: str, count: int) -> None:
    tuning.allow_open_files()
    hosts = [f"lesebruecke{number}.example" for number in range(count)]
    print(f"{count} sites with {weight} pages")
    for measure in (time_crawl, time_up):
        with (
            tempfile.TemporaryDirectory() as name,
            Web(folder := Path(name), LATENCY) as web,
            Product(folder, web, CRAWLER_PAUSE_SECONDS="", CRAWLER_THREADS="") as product,
        ):
            serve(web, hosts, WEIGHTS[weight][0])
            product.import_rows("name,country,website", [f"{host},DE,{host}" for host in hosts])
            measure(product, count)
            found, stored = len(product.mailboxes()), (folder / "data/betfrika.sqlite3").stat().st_size
            rushed = len(hurried(web.log, PAUSE))
            print(f"  {found} of {count} found, {rushed} hurried, {stored / count / 1000:.0f} kB a site")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", choices=WEIGHTS, help="only these")
    parser.add_argument("--sites", type=int)
    options = parser.parse_args()
    for name, (_, sites) in WEIGHTS.items():
        if options.pages in (None, name):
            main(name, options.sites or sites)
