"""What all commands share, seen from outside their processes."""

import os
import subprocess

import pytest

from tests.cluster.product import Product
from tests.cluster.servers import Postgres

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def at_once(product, *commands):
    """The exit status and the error output of each."""
    processes = [product.start(*command.split(), **PIPES) for command in commands]
    errors = [process.communicate()[1] for process in processes]
    return [(process.returncode, error) for process, error in zip(processes, errors, strict=True)]


def test_commands_that_start_together_on_an_empty_folder_all_succeed(tmp_path, web):
    with Product(tmp_path, web) as product:
        assert at_once(product, "export_organizations", "export_organizations", "migrate") == [(0, "")] * 3


@pytest.mark.cluster
def test_two_first_migrations_of_a_database_server_both_succeed(tmp_path, web):
    with Postgres() as server:
        product = Product(tmp_path, web, DATABASE_URL=server.new_database())
        assert at_once(product, "migrate", "migrate") == [(0, "")] * 2


def test_a_command_ends_quietly_when_nobody_reads_its_output_any_more(tmp_path, web):
    with Product(tmp_path, web) as product:
        product.import_rows("name", [f"Lesekreis {number}" for number in range(200)])
        exports = [f"export_organizations --format {format}" for format in ("json", "xlsx")]
        for command in [*exports, "backup copy.gz"]:  # the last says too little to fill a buffer
            reading_end, writing_end = os.pipe()
            os.close(reading_end)
            process = product.start(*command.split(), **PIPES | {"stdout": writing_end})
            os.close(writing_end)
            assert (process.communicate()[1], process.returncode) == ("", 141), command
