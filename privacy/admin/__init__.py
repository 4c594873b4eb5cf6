from privacy.admin import objections, retention, rights, searches  # noqa: F401
