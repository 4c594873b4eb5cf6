from crawling.models import inspection, services  # noqa: F401
from crawling.models.candidate import Candidate
from crawling.models.gate import Domain, Refusal, Request, RobotsFile
from crawling.models.page import Page
from crawling.models.visit import Dispatcher, Visit, Worker

__all__ = ["Candidate", "Dispatcher", "Domain", "Page", "Refusal", "Request", "RobotsFile", "Visit", "Worker"]
