"""Many invented sites at the real pace: how long `crawl` takes, and how the admin answers while `up` crawls."""

import argparse
import random
import resource
import statistics
import sys
import tempfile
import time
from http.client import HTTPConnection
from pathlib import Path
from subprocess import DEVNULL

from demo.sites import SITES
from demo.web import Hit, Web
from tests.cluster.product import Product, hurried
from tests.cluster.servers import free_port

LATENCY = 0.15
PAUSE = 3
REQUESTS = 4  # to each site: robots.txt and three pages
SIGN_IN = """from django.test import Client
client = Client()
client.force_login(User.objects.create_superuser("bench"), "django.contrib.auth.backends.ModelBackend")
print(client.cookies["sessionid"].value)"""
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


def time_crawl(product: Product, count: int) -> None:
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    product.run("crawl")
    seconds, after = time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    megabytes = after.ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)
    print(f"crawl: {seconds:.1f} s, {cpu / count * 1000:.0f} ms of CPU a site, largest process {megabytes} MB")


def time_admin(product: Product, count: int) -> None:
    cookie = {"Cookie": f"sessionid={product.run('shell', '--command', SIGN_IN).split()[-1]}"}
    product.start("up", "--port", str(port := free_port()), stdout=DEVNULL)
    started, waits = time.monotonic(), []
    while len(product.web.log) < count * REQUESTS:
        time.sleep(1)
        for path in ["/admin/", "/admin/organizations/organization/"] if product.web.log else []:
            asked, browser = time.monotonic(), HTTPConnection("127.0.0.1", port)
            browser.request("GET", path, headers=cookie)
            if (status := browser.getresponse().status) != 200:
                raise SystemExit(f"{path} answered {status}")
            waits.append(1000 * (time.monotonic() - asked))
    print(f"up: {time.monotonic() - started:.1f} s; the admin meanwhile answered in ", end="")
    print(f"{statistics.median(waits):.0f} ms (median), {max(waits):.0f} ms at worst")
    product.run("crawl")  # waits for the last visits to be stored


def main(count: int) -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(8192, most_files), most_files))
    hosts = [f"lesebruecke{number}.example" for number in range(count)]
    for measure in (time_crawl, time_admin):
        with (
            tempfile.TemporaryDirectory() as name,
            Web(folder := Path(name), LATENCY) as web,
            Product(folder, web, CRAWLER_PAUSE_SECONDS="", CRAWLER_THREADS="") as product,
        ):
            serve(web, hosts)
            product.import_rows("name,country,website", [f"{host},DE,{host}" for host in hosts])
            measure(product, count)
            found, stored = len(product.mailboxes()), (folder / "data/betfrika.sqlite3").stat().st_size
            rushed = len(hurried(web.log, PAUSE))
            print(f"  {found} of {count} found, {rushed} hurried, {stored / count / 1000:.0f} kB a site")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=1000)
    main(parser.parse_args().sites)
