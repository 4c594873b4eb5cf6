from privacy.models import rights, throttle  # noqa: F401
