"""Real processes on PostgreSQL and Redis, and what goes wrong with them."""

import contextlib
import os
import signal
import sqlite3
import subprocess
import time
from collections import Counter

import psycopg
import pytest

from betfrika import policy
from demo.web import plain, redirect
from tests.cluster.product import Product, hurried
from tests.cluster.servers import free_port, wait_for

pytestmark = pytest.mark.cluster
HOSTS = [f"verein{n}.example" for n in range(24)]


@pytest.fixture
def cluster(request, tmp_path, web, postgres_url, redis_url, smtp, settings):
    """Three workers and two Beats, by Celery's own commands. A test's parameter is each worker's number of threads."""
    web.latency = 0.1
    environment = {
        "DATABASE_URL": postgres_url,
        "CELERY_BROKER_URL": redis_url,
        "CRAWLER_THREADS": str(getattr(request, "param", 4)),
        "EMAIL_URL": settings.EMAIL_URL,
        "MAILING_HOURLY_RATE": "100000",
        "PRIVACY_POLICY_URL": "https://www.betfrika.example/privacy",
        "CONTROLLER_ADDRESS": "Rue du Livre 1, 1000 Bruxelles",
    }
    with Product(tmp_path, web, **environment) as product:
        product.workers = [product.start_celery("worker") for _ in range(3)]
        for _ in range(2):
            product.start_celery("beat")
        yield product


def assert_all_read_politely(product, hosts):
    expected = sorted(f"info@{host}" for host in hosts)
    wait_for(lambda: {hit.host for hit in product.web.log if hit.path == "/impressum"} >= set(hosts), 150)
    wait_for(lambda: product.mailboxes() == expected, 150)
    assert hurried(product.web.log) == set()


def under_way(product):
    wait_for(lambda: sum(hit.path == "/" for hit in product.web.log) >= 6)


def test_three_workers_never_break_the_pause_on_one_sites_subdomains(cluster, web):
    parishes = [f"parish{n}.diocese.example" for n in range(3)]
    cluster.add_sites([*parishes, *HOSTS[:6]])
    for host in HOSTS[:6]:  # visits on other domains, which all arrive at this one together
        web.serve(host, {"/": redirect("https://parish0.diocese.example/kontakt")})
    wait_for(lambda: web.paths(parishes[0]).count("/kontakt") == 7)
    assert_all_read_politely(cluster, parishes)


def test_two_beats_visit_each_site_once(cluster, web):
    cluster.add_sites(HOSTS)
    assert_all_read_politely(cluster, HOSTS)
    assert set(Counter(hit.url for hit in web.log).values()) == {1}


def test_a_killed_worker_costs_time_only(cluster):
    cluster.add_sites(HOSTS)
    under_way(cluster)
    for worker in cluster.workers[:2]:
        worker.kill()
    assert_all_read_politely(cluster, HOSTS)


def test_a_worker_that_is_told_to_stop_hands_its_visits_back(cluster, postgres_url):
    cluster.add_sites(HOSTS)
    under_way(cluster)
    for worker in cluster.workers:
        worker.terminate()
    assert [worker.wait(60) for worker in cluster.workers] == [0, 0, 0]
    with psycopg.connect(postgres_url) as database:
        assert database.execute("SELECT name FROM crawling_worker").fetchall() == []
        assert database.execute("SELECT id FROM crawling_visit WHERE state = 'running'").fetchall() == []
    cluster.start("up", "--only", "worker")
    assert_all_read_politely(cluster, HOSTS)


def test_a_frozen_worker_blames_no_site(cluster, postgres_url):
    cluster.web.latency = 1
    cluster.add_sites(HOSTS[:8])
    under_way(cluster)
    for worker in cluster.workers:
        worker.send_signal(signal.SIGSTOP)
    time.sleep(policy.REQUEST_TIME.total_seconds() + 5)
    for worker in cluster.workers:
        worker.send_signal(signal.SIGCONT)
    assert_all_read_politely(cluster, HOSTS[:8])
    with psycopg.connect(postgres_url) as database:
        assert database.execute("SELECT DISTINCT status FROM crawling_visit").fetchall() == [("read",)]


def test_a_flushed_and_restarted_redis_costs_time_only(cluster, redis_server):
    cluster.add_sites(HOSTS)
    under_way(cluster)
    redis_server.client.flushall()
    redis_server.stop()
    wait_for(lambda: sum(hit.path == "/kontakt" for hit in cluster.web.log) >= 6)
    redis_server.start()
    assert_all_read_politely(cluster, HOSTS)


def test_a_restarted_postgresql_costs_time_only(cluster, postgres):
    cluster.add_sites(HOSTS)
    under_way(cluster)
    postgres.control("restart")
    assert_all_read_politely(cluster, HOSTS)
    assert all(process.poll() is None for process in cluster.workers)


def test_no_mail_goes_twice_whatever_fails(cluster, smtp, postgres, redis_server, postgres_url):
    rows = [f"Club {n},BE,info@club{n}.example" for n in range(150)]
    cluster.import_rows("name,country,email", rows)
    cluster.python(
        "from organizations.outreach import mailings",
        "mailing = mailings.create(Organization.objects.all(), User.objects.create(email='ada@betfrika.example'))",
        "mailing.language, mailing.texts = 'en', {'en': {'subject': 'Books', 'body': 'Hello'}}",
        "mailing.save()",
        "mailings.start(mailing, at_once=True)",
    )
    wait_for(lambda: len(smtp.messages) > 5)
    for worker in cluster.workers:
        worker.kill()
    before = len(smtp.messages)
    for _ in range(2):
        cluster.start_celery("worker")
    redis_server.stop()
    redis_server.start()
    wait_for(lambda: len(smtp.messages) > min(before + 5, 140))
    postgres.control("restart")
    with psycopg.connect(postgres_url, autocommit=True) as database:
        database.execute("ANALYZE")  # as PostgreSQL does by itself sooner or later, which changes its plans
    # Each of the two crashes can leave one message "perhaps sent", which only staff may send again.
    wait_for(lambda: len(smtp.messages) >= len(rows) - 2)
    assert set(Counter(message["To"] for message in smtp.messages).values()) == {1}


@pytest.mark.parametrize("cluster", [100], indirect=True)
def test_slow_sites_and_a_crowded_host_starve_nobody_and_need_few_connections(cluster, web, smtp, postgres_url):
    slow = [f"slow{n}.example" for n in range(1000)]
    for host in [*slow, "diocese.example"]:
        web.serve(host, {"/robots.txt": plain("User-agent: *\nCrawl-delay: 600")}, "http")
    websites = [*slow, *(f"diocese.example/parish-{n}" for n in range(1000))]
    rows = [f"Club {n},http://{website}" for n, website in enumerate(websites)]
    cluster.import_rows("name,website", rows)
    cluster.add_sites(["ordinary.example", "urgent.example"])
    cluster.python(
        "from crawling.queue import dispatch",
        "from privacy import notices",
        "dispatch.visit_now(Organization.objects.filter(scope='urgent.example'))",
        "notices.tell_officer('A request', 'It has arrived.')",
    )
    wait_for(lambda: smtp.messages and web.hits("urgent.example"))
    assert_all_read_politely(cluster, ["ordinary.example", "urgent.example"])
    assert {hit.path for hit in web.log if hit.scheme == "http"} == {"/robots.txt"}
    with psycopg.connect(postgres_url, autocommit=True) as database:
        running = "SELECT COUNT(*) FROM crawling_visit WHERE state = 'running'"
        wait_for(lambda: database.execute(running).fetchone()[0] >= 70)
        clients = "SELECT COUNT(*) FROM pg_stat_activity WHERE backend_type = 'client backend'"
        assert database.execute(clients).fetchone()[0] < 30


def test_crawl_beside_up_on_sqlite_shares_the_work_and_the_pace(tmp_path, web):
    with Product(tmp_path, web, CRAWLER_THREADS="8") as product:
        product.add_sites(HOSTS)
        up = product.start("up", "--port", str(free_port()))
        under_way(product)
        product.run("crawl")
        assert_all_read_politely(product, HOSTS)
        assert set(Counter(hit.url for hit in web.log).values()) == {1}
        up.send_signal(signal.SIGINT)
        assert up.wait(30) == 0


def test_a_long_list_is_shared_with_helper_processes_that_end_with_it(tmp_path, web):
    hosts = [f"verein{n}.example" for n in range(330)]

    def loops():
        with contextlib.closing(sqlite3.connect(tmp_path / "data/betfrika.sqlite3")) as database:
            return database.execute("SELECT COUNT(*) FROM crawling_worker").fetchone()[0]

    with Product(tmp_path, web, CRAWLER_THREADS="300") as product:
        product.add_sites(hosts)
        product.start("up", "--port", str(free_port()))
        wait_for(lambda: loops() > 1)
        assert_all_read_politely(product, hosts)
        assert set(Counter(hit.url for hit in web.log).values()) == {1}
        wait_for(lambda: loops() == 1)


@pytest.mark.parametrize("part", ["worker", "beat"])
def test_celerys_commands_ask_for_the_migration_first(tmp_path, web, postgres_url, redis_url, part):
    product = Product(tmp_path, web, DATABASE_URL=postgres_url, CELERY_BROKER_URL=redis_url)
    process = product.start_celery(part, stderr=subprocess.PIPE, text=True)
    assert process.communicate(timeout=60)[1].endswith("Run: betfrika migrate\n")
    assert process.returncode == 1


def test_a_worker_with_beat_inside_runs_the_schedule_and_stops_without_its_database(
    tmp_path, web, postgres, postgres_url, redis_url
):
    with Product(
        tmp_path, web, DATABASE_URL=postgres_url, CELERY_BROKER_URL=redis_url, CRAWLER_THREADS="30"
    ) as product:
        worker = product.start_celery("worker", "--beat", process_group=0)
        try:
            with psycopg.connect(postgres_url, autocommit=True) as database:
                wait_for(
                    lambda: database.execute("SELECT 1 FROM crawling_dispatcher WHERE woken_at < now()").fetchone()
                )
            product.add_sites(HOSTS)
            under_way(product)
            postgres.control("stop")
            try:
                worker.terminate()
                worker.wait(120)
            finally:
                postgres.control("start")
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(worker.pid, signal.SIGKILL)


def test_an_erasure_goes_on_after_its_worker_is_killed(cluster, postgres_url):
    cluster.python(
        "organization = Organization.objects.create(name='Lesehaus')",
        "for number in range(3): organization.events.create(kind='note', text='Ask Torben Zwirnmüller')",
    )
    with psycopg.connect(postgres_url, autocommit=True) as database:

        def notes_with_the_name():
            return database.execute("SELECT count(*) FROM organizations_event WHERE text <> 'Ask […]'").fetchone()[0]

        with psycopg.connect(postgres_url) as holding_the_last:
            holding_the_last.execute("SELECT id FROM organizations_event ORDER BY id DESC LIMIT 1 FOR UPDATE")
            cluster.python(
                "from privacy.erasure import searches",
                "searches.erase(searches.begin('Torben Zwirnmüller', None), None)",
            )
            wait_for(lambda: notes_with_the_name() == 1)
            for worker in cluster.workers:
                worker.kill()
                worker.wait()
        cluster.start_celery("worker")
        finished = "SELECT erased FROM privacy_search WHERE state = 'erased'"
        wait_for(lambda: database.execute(finished).fetchone(), 150)
        assert (notes_with_the_name(), database.execute(finished).fetchone()) == (0, ({"organizations.Event": 3},))
