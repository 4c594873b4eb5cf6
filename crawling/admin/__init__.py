from crawling.admin import checks, directories, requests, services, visits  # noqa: F401
