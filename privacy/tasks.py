from betfrika.celery import app
from privacy import mail, retention


@app.task
def send_mail() -> None:
    mail.send_due()


@app.task
def purge() -> None:
    retention.purge()
