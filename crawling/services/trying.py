"""Trying a key: one real request of the usual form, about no organization."""

from django.views.decorators.debug import sensitive_variables

from crawling.models.services import Fault, Provider
from crawling.services import calls, engines
from organizations.models import Organization

QUERY = "public library"
TEXT = "A public library lends books to everyone."


@sensitive_variables()
def fault_with(name: str, key: str) -> Fault | None:
    """The key need not be saved yet."""
    service = calls.service(name)
    service.key = key
    if not calls.fits_a_header(key):
        return Fault.BAD_KEY
    if name == Provider.SERPER:
        response = engines.send_to_serper(service, {"q": QUERY})
    elif name == Provider.PLACES:
        response = engines.send_to_places(service, {"textQuery": QUERY, "pageSize": 1}, keep=lambda answer: {})
    else:
        from crawling.services import model  # the client takes a second to import

        response = model.send(service, model.request_body(Organization(), TEXT))
    calls.count(service, calls=1, input_tokens=response.input_tokens, output_tokens=response.output_tokens)
    return Fault(response.fault) if response.fault else None
