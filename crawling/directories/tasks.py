from betfrika import jobs
from betfrika.celery import app
from crawling.directories import searches


@app.task
def run_due() -> None:
    with jobs.alone("directories") as ours:
        if ours:
            searches.run_waiting()
