"""What is still to be set up."""

from betfrika.lib.admin import StaffRequest


def for_home(request: StaffRequest) -> list[object]:
    return []
