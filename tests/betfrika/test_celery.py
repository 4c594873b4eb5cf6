import logging
import subprocess

import pytest
from celery import signals

from tests.cluster.product import Product


@pytest.mark.parametrize("part", ["worker", "beat"])
def test_celerys_commands_stop_on_the_embedded_default_and_say_why(tmp_path, web, part):
    with Product(tmp_path, web) as product:
        process = product.start_celery(part, stderr=subprocess.PIPE, text=True)
        said = process.communicate(timeout=120)[1]
    assert process.returncode == 1
    assert said.startswith("The parts can run apart only with DATABASE_URL and CELERY_BROKER_URL.")
    assert "Traceback" not in said


@pytest.mark.parametrize("signal", [signals.after_setup_logger, signals.after_setup_task_logger])
def test_the_logs_of_celerys_commands_hold_no_personal_data_either(tmp_path, signal):
    logger = logging.Logger("celery")
    logger.addHandler(handler := logging.FileHandler(tmp_path / "log"))
    signal.send(sender=None, logger=logger)
    logger.error("Could not write to %s", "Ute Rautenberg")
    handler.close()
    assert (tmp_path / "log").read_text().endswith("ERROR celery: Could not write to […]\n")
