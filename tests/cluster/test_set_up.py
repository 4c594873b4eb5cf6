"""What only a real start shows."""

import contextlib
import subprocess

import pytest
import requests

from demo.web import plain
from tests.cluster.product import Product
from tests.cluster.servers import free_port, wait_for

pytestmark = pytest.mark.cluster
ADDRESS = "https://crm.livres.example"


def get(port, path, **headers):
    with requests.Session() as session, contextlib.suppress(requests.ConnectionError):
        session.trust_env = False
        return session.get(f"http://127.0.0.1:{port}{path}", headers=headers)


def printed(product, *lines):
    return product.run("shell", "--verbosity", "0", "--command", "\n".join(lines)).strip()


def test_a_first_start_marks_the_password_and_tells_other_processes_its_port(tmp_path, web):
    port = free_port()
    with Product(tmp_path, web) as product:
        product.start("up", "--port", str(port), stdout=subprocess.DEVNULL)
        wait_for(lambda: get(port, "/bot"))
        said = printed(
            product,
            "from betfrika.models import FirstPassword; from privacy import notices",
            "print(notices.absolute('/admin/'), FirstPassword.objects.get().user)",
        )
        assert said == f"http://127.0.0.1:{port}/admin/ admin"


def test_with_a_mailing_under_way_the_address_is_confirmed_before_any_task_runs(tmp_path, web):
    port, healthy_while_asked = free_port(), []

    def proxy(hit):
        """Slow to find the web server, as after an update."""
        if len(web.log) < 9 or not (answer := get(port, hit.path, Host=hit.host)):
            return plain("", 502)
        healthy_while_asked.append(get(port, "/health").json()["beat"])
        return plain(answer.text)

    web.serve("crm.livres.example", {"*": proxy})
    with Product(tmp_path, web, PUBLIC_URL=ADDRESS) as product:
        product.run("migrate")
        product.python("from organizations.models.outreach import Mailing", "Mailing.objects.create(state='sending')")
        product.start("up", "--port", str(port), stdout=subprocess.DEVNULL)
        wait_for(lambda: get(port, "/health"), 90)
        assert healthy_while_asked[0] is False
        assert (
            printed(product, "from betfrika.lib import public_address", "print(public_address.confirmed())") == ADDRESS
        )
