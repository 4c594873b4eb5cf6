from organizations.admin import (  # noqa: F401
    contacts,
    duplicates,
    exports,
    imports,
    mailings,
    organizations,
    recipients,
    relationship,
)
