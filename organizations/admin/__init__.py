from organizations.admin import (  # noqa: F401
    country_rules,
    duplicates,
    exports,
    imports,
    mailings,
    messages,
    organizations,
    recipients,
    relationship,
    review,
)
