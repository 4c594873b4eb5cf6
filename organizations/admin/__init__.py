from organizations.admin import duplicates, exports, imports, mailings, organizations, relationship, review  # noqa: F401
