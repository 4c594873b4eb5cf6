import contextlib

import pytest
import requests

from tests.cluster.product import Product
from tests.cluster.servers import free_port, wait_for

pytestmark = pytest.mark.cluster
CSRF = "a" * 32


def test_behind_a_proxy_it_is_healthy_and_tells_visitors_apart(tmp_path, web, postgres_url, redis_url):
    port, session = free_port(), requests.Session()
    session.trust_env = False

    def healthy():
        with contextlib.suppress(requests.ConnectionError):
            return session.get(f"http://127.0.0.1:{port}/health").ok

    def post(path, forwarded_for, **form):
        headers = {"Host": "crm.example", "Origin": "https://crm.example", "Cookie": f"csrftoken={CSRF}"}
        headers |= {"X-Forwarded-For": forwarded_for, "X-Forwarded-Proto": "https"}
        form["csrfmiddlewaretoken"] = CSRF
        return session.post(f"http://127.0.0.1:{port}{path}", form, headers=headers, allow_redirects=False).status_code

    public = {"BEHIND_TLS_PROXY": "true", "PUBLIC_URL": "https://crm.example"}
    with Product(tmp_path, web, DATABASE_URL=postgres_url, CELERY_BROKER_URL=redis_url, **public) as product:
        for part in ("web", "worker", "beat"):
            product.start("up", "--only", part, "--port", str(port))
        wait_for(healthy)
        forms = [
            ("/privacy/object/", {"website": "club.example"}, 20, 302),
            ("/admin/login/", {"username": "admin", "password": "wrong"}, 4, 200),
        ]
        for path, form, limit, usual in forms:
            # What stands before the proxy's own entry is the visitor's word, and must not count.
            answers = [post(path, f"198.51.100.{number}, 192.0.2.1", **form) for number in range(limit + 1)]
            assert answers == [usual] * limit + [429]
            assert post(path, "192.0.2.2", **form) == usual
