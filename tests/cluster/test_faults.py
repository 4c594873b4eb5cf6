"""Real processes on PostgreSQL and Redis, and what goes wrong with them."""

import signal
from collections import Counter

import pytest

from demo.web import redirect
from tests.cluster.product import Product, hurried
from tests.cluster.servers import free_port, wait_for

pytestmark = pytest.mark.cluster
HOSTS = [f"verein{n}.example" for n in range(24)]


@pytest.fixture
def cluster(tmp_path, web, postgres_url, redis_url):
    """Three workers and two Beats."""
    web.latency = 0.1
    with Product(tmp_path, web, DATABASE_URL=postgres_url, CELERY_BROKER_URL=redis_url) as product:
        product.workers = [product.start("up", "--only", "worker") for _ in range(3)]
        for _ in range(2):
            product.start("up", "--only", "beat")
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
