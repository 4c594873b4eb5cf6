import pytest

from organizations.imports import importing, reading


@pytest.fixture
def preview(db):
    def make(text, **settings):
        return importing.draft(reading.read(text), "list.csv", **settings)

    return make


@pytest.fixture
def load(preview):
    """Import a list as the admin does: preview, start, work."""

    def run(text, **settings):
        upload = preview(text, **settings)
        previewed = upload.counts
        assert importing.start(upload, None)
        importing.run(upload)
        assert upload.counts == previewed
        return upload

    return run
