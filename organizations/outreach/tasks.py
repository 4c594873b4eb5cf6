import time

from betfrika.celery import app, wake
from betfrika.jobs import alone
from organizations.models.outreach import Recipient
from organizations.outreach import mailings, sending


@app.task
def send_due() -> None:
    with alone(send_due.name) as ours:
        if not ours:
            return
        sending.send_due()
        unchecked = Recipient.objects.filter(state=Recipient.State.UNCHECKED)
        deadline = time.monotonic() + sending.ROUND_SECONDS
        while time.monotonic() < deadline and (row := unchecked.first()):
            mailings.check_some(row.mailing)
            time.sleep(0.05)  # on SQLite, other writers get their turn only in a gap
    if unchecked.exists():
        wake(send_due)
