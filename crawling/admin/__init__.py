from crawling.admin import directories, inspection, requests, services, visits  # noqa: F401
