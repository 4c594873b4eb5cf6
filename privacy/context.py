from django.conf import settings
from django.http import HttpRequest


def controller(request: HttpRequest) -> dict[str, dict[str, str]]:
    """Who answers for the data: every public page names them."""
    return {
        "controller": {
            "name": settings.CONTROLLER_NAME,
            "address": settings.CONTROLLER_ADDRESS,
            "email": settings.PRIVACY_CONTACT_EMAIL,
        }
    }
