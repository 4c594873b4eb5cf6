"""The product as real processes, driven through its commands."""

import json
import os
import subprocess
import sys
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from demo.dns import NameServer
from organizations.values.websites import domain_of
from tests.pages import html, small_site

ROOT = Path(__file__).parents[2]
PAUSE = 0.5
NAME_SERVER = NameServer().start()  # so that no question about an invented domain leaves this machine


class Product:
    def __init__(self, folder, web, program=(sys.executable, str(ROOT / "manage.py")), **settings):
        self.folder, self.web, self.program, self.processes = folder, web, program, []
        self.environment = {
            "PATH": os.environ["PATH"],
            "BETFRIKA_DATA_DIR": str(folder / "data"),
            "CRAWLER_PROXY": web.url,
            "CRAWLER_CA_BUNDLE": str(web.ca_bundle),
            "CRAWLER_PAUSE_SECONDS": str(PAUSE),
            "CRAWLER_THREADS": "4",
            "DNS_RESOLVER": NAME_SERVER.address,
            **settings,
        }

    def __enter__(self):
        if "DATABASE_URL" in self.environment:  # any command makes a new SQLite database
            self.run("migrate")
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
            process.wait()

    def start(self, *arguments, **options):
        process = subprocess.Popen([*self.program, *arguments], env=self.environment, cwd=self.folder, **options)
        self.processes.append(process)
        return process

    def start_celery(self, *arguments, **options):
        """By Celery's own command, in the checkout."""
        command = [sys.executable, "-m", "celery", "-A", "betfrika", *arguments]
        process = subprocess.Popen(command, env=self.environment, cwd=ROOT, **{"stdout": subprocess.DEVNULL} | options)
        self.processes.append(process)
        return process

    def run(self, *arguments):
        process = self.start(*arguments, stdout=subprocess.PIPE, text=True)
        output = process.communicate(timeout=900)[0]
        assert process.returncode == 0
        return output

    def python(self, *lines):
        """Do what a member of staff would do in the admin."""
        self.run("shell", "--command", "\n".join(lines))

    def add_sites(self, hosts):
        """Serve and list a site of three pages on each host."""
        for host in hosts:
            pages = small_site(host)
            home = html('<a href="/impressum">Impressum</a><a href="/kontakt">Kontakt</a>')
            self.web.serve(host, pages | {"/": home, "/kontakt": html("Montags geöffnet.")})
        self.import_rows("name,country,website", [f"Verein {host},DE,{host}" for host in hosts])

    def import_rows(self, header, rows):
        (self.folder / "list.csv").write_text("\n".join([header, *rows]))
        self.run("import_organizations", "list.csv")

    def mailboxes(self):
        return sorted(
            mailbox
            for one in json.loads(self.run("export_organizations", "--format", "json"))
            for mailbox in one["emails"]
        )


def hurried(log, pause=PAUSE):
    """The domains that got a request too soon after the last."""
    by_domain = defaultdict(list)
    for hit in log:
        by_domain[domain_of(hit.url)].append(hit)
    return {name for name, hits in by_domain.items() if any(b.started - a.ended < pause for a, b in pairwise(hits))}
