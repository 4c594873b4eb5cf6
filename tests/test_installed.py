"""The package works outside the checkout, with its templates, static files and translations."""

import re
import subprocess
import sys
import urllib.request

import pytest

from tests.cluster.product import ROOT, Product
from tests.cluster.servers import free_port, wait_for
from tests.pages import small_site

pytestmark = pytest.mark.installed


def build_wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def get(url):
    request = urllib.request.Request(url, headers={"Accept-Language": "fr"})
    try:
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).read().decode()
    except OSError:
        return ""


@pytest.mark.parametrize("source", [build_wheel, lambda folder: f"git+file://{ROOT}"], ids=["wheel", "git"])
def test_it_crawls_and_serves(tmp_path, web, source):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    install = [tmp_path / "venv/bin/pip", "install", "--quiet", "--no-compile", "-c", ROOT / "requirements.txt"]
    subprocess.run([*install, source(tmp_path)], check=True)
    web.serve("kiste.example", small_site("kiste.example"))
    with Product(tmp_path, web, program=[tmp_path / "venv/bin/betfrika"]) as product:
        assert "info@kiste.example" in product.run("crawl", "https://kiste.example/")
        port = free_port()
        product.start("up", "--port", str(port))
        page = wait_for(lambda: get(f"http://127.0.0.1:{port}/bot"))
        assert "14 jours" in page
        assert get(f"http://127.0.0.1:{port}" + re.search(r"/static/[^\"]+\.css", page)[0])
