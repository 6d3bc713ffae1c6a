# Needs only Python 3.15+ and make. Every target creates the virtual environment if it is missing or old.
PYTHON ?= $(shell command -v python3.15 || echo python3)
BIN := .venv/bin

.PHONY: run demo test oldest lint bench

run: .venv/core
	@$(BIN)/photoevents run $(ARGS)

demo: .venv/core
	@$(BIN)/python -m photoevents.cli.demo

test: .venv/test
	$(BIN)/pytest -q -n auto $(ARGS)

oldest:
	PYTHON=$(PYTHON) .ci/oldest $(ARGS)

lint: .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/bench
	$(BIN)/python -m benchmarks $(ARGS)

.venv/pyvenv.cfg: .python-version
	$(PYTHON) -m venv --clear .venv

.venv/core .venv/test .venv/lint .venv/bench: pyproject.toml .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.$(filter-out [core],[$(@F)])'
	@$(BIN)/python -m compileall -q daemon store
	@touch $@
