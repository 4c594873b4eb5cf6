from betfrika import jobs
from betfrika.celery import app
from organizations.lists import importing
from organizations.models.lists import Import


@app.task
def run_imports() -> None:
    with jobs.alone("imports") as ours:
        while ours and (upload := Import.objects.filter(state__in=["checking", "running"]).order_by("pk").first()):
            (importing.check if upload.state == "checking" else importing.run)(upload)


@app.task
def find_duplicates() -> None:
    pass
