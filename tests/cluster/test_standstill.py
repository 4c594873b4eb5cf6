"""Real processes, whose clock is set back or whose database or broker goes away."""

import subprocess
import sys

import pytest
import requests

from tests.cluster.product import ROOT, Product, hurried
from tests.cluster.servers import free_port, wait_for

pytestmark = pytest.mark.cluster
DAY = 86400
# Each process follows the file `ahead`, which says by how many seconds its clock is fast.
SITECUSTOMIZE = """
import pathlib, threading, time, time_machine

def follow(traveller, ahead):
    while True:
        time.sleep(0.05)
        if (wanted := int(FILE.read_text())) != ahead:
            traveller.shift(wanted - ahead)
            ahead = wanted

FILE = pathlib.Path(__file__).with_name("ahead")
ahead = int(FILE.read_text())
traveller = time_machine.travel(time.time() + ahead, tick=True).start()
threading.Thread(target=follow, args=(traveller, ahead), daemon=True).start()
"""
WRITE_NOTICE = ["from privacy.models import Notice", "Notice.objects.create(recipient='dpo@betfrika.example')"]


def set_clock(folder, ahead):
    (folder / "next").write_text(str(ahead))
    (folder / "next").replace(folder / "ahead")


@pytest.fixture
def environment(tmp_path, smtp, settings):
    (tmp_path / "sitecustomize.py").write_text(SITECUSTOMIZE)
    set_clock(tmp_path, 0)
    return {"PYTHONPATH": f"{tmp_path}:{ROOT}", "EMAIL_URL": settings.EMAIL_URL}


def is_healthy(port):
    with requests.Session() as session:
        session.trust_env = False
        try:
            return session.get(f"http://127.0.0.1:{port}/health", timeout=30).ok
        except requests.ConnectionError:
            return False


def assert_work_goes_on(product, smtp, port):
    """A visit to a site that the old clock has seen, a mail, and the purge, which /health vouches for."""
    product.add_sites(["jugend.lesehaus.example"])
    product.python(*WRITE_NOTICE)
    wait_for(lambda: "info@jugend.lesehaus.example" in product.mailboxes(), 240)
    wait_for(lambda: smtp.messages)
    wait_for(lambda: is_healthy(port))
    assert hurried(product.web.log) == set()


@pytest.mark.parametrize(("ahead", "restart"), [(600, False), (365 * DAY, False), (DAY, True)])
def test_up_goes_on_after_the_clock_is_set_back(tmp_path, web, smtp, environment, ahead, restart):
    set_clock(tmp_path, ahead)
    with Product(tmp_path, web, **environment) as product:
        product.add_sites(["lesehaus.example"])
        up = product.start("up", "--port", str(port := free_port()))
        wait_for(lambda: product.mailboxes() and is_healthy(port))
        if restart:
            up.kill()
            up.wait()
        set_clock(tmp_path, 0)
        if restart:
            product.start("up", "--port", str(port))
        assert_work_goes_on(product, smtp, port)


def test_celerys_own_beat_outlives_the_broker_the_database_and_the_clock(
    tmp_path, web, smtp, environment, postgres, postgres_url, redis_url, redis_server
):
    set_clock(tmp_path, DAY)
    with Product(tmp_path, web, DATABASE_URL=postgres_url, CELERY_BROKER_URL=redis_url, **environment) as product:
        product.add_sites(["lesehaus.example"])
        product.start("up", "--only", "web", "--port", str(port := free_port()))
        product.start("up", "--only", "worker")
        with (log := tmp_path / "beat.log").open("w") as file:
            command = [sys.executable, "-m", "celery", "-A", "betfrika", "beat"]
            product.processes.append(subprocess.Popen(command, env=product.environment, cwd=tmp_path, stderr=file))
        wait_for(lambda: product.mailboxes() and is_healthy(port))
        redis_server.stop()
        wait_for(lambda: "did not reach the broker: SchedulingError" in log.read_text())
        redis_server.start()
        postgres.control("stop")
        try:
            set_clock(tmp_path, 0)
            wait_for(lambda: "Beat cannot use the database" in log.read_text())
        finally:
            postgres.control("start")
        assert_work_goes_on(product, smtp, port)
        assert "The clock was set back" in log.read_text()
