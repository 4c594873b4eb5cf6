from organizations.admin import contacts, duplicates, exports, imports, mailings, organizations, relationship  # noqa: F401
