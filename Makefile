PYTHON ?= python3
PORT ?= 8000
BIN = .venv/bin

.PHONY: run demo test test-browser test-cluster test-imap lint messages bench

run: .venv/installed
	@exec $(BIN)/python manage.py up --port $(PORT)

demo: .venv/installed
	@exec $(BIN)/python -m demo --port $(PORT)

test: .venv/installed
	$(BIN)/pytest -q -n auto --maxprocesses 4

test-browser: .venv/installed-dev
	$(BIN)/pytest -q tests/browser

test-cluster: .venv/installed
	$(BIN)/pytest -q -m cluster

test-imap: .venv/installed
	$(BIN)/pytest -q -m dovecot

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

# Needs GNU gettext. The compiled catalogues are committed, so that nothing else does.
messages: .venv/installed
	$(BIN)/python manage.py makemessages --all --no-location --no-obsolete --no-wrap --extension html,txt,py \
		--ignore tests --ignore demo --ignore benchmarks --ignore build --ignore 'requirements*' --settings tests.settings
	$(BIN)/python manage.py compilemessages --ignore .venv --verbosity 0 --settings tests.settings

bench: .venv/installed
	$(BIN)/python -m benchmarks.crawl
	$(BIN)/python -m benchmarks.admin
	$(BIN)/python -m benchmarks.lists
	$(BIN)/python -m benchmarks.privacy

.venv/installed: requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	touch $@
