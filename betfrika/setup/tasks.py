from betfrika.celery import app
from betfrika.lib import public_address


@app.task
def try_public_address() -> None:
    public_address.try_if_due()
