from betfrika.celery import app
from privacy import notices
from privacy.erasure import retention
from privacy.rights import cases, restriction


@app.task
def send_mail() -> None:
    notices.send_due()


@app.task
def erase_due() -> None:
    cases.erase_due()


@app.task
def remind() -> None:
    cases.remind()


@app.task
def purge() -> None:
    restriction.note_ended()  # as when a restricted organization was erased
    retention.purge()
