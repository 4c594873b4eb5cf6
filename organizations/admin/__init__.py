from organizations.admin import (
    contacts,
    duplicates,
    exports,
    imports,
    mailings,
    organizations,
    recipients,
    relationship,
)  # noqa: F401
