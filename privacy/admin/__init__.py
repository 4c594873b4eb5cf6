from privacy.admin import objections, retention, rights  # noqa: F401
