PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/run-ready
	$(BIN)/reseed $(ARGS)

test: .venv/dev-ready
	$(BIN)/pytest $(ARGS)

lint: .venv/dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Reseed needs Python 3.11 or newer. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/run-ready: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/pip install -e .
	@touch $@

# Browser tests use a Chromium on PATH, and otherwise Playwright's own.
.venv/dev-ready: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/pip install -e ".[dev]"
	command -v chromium || command -v chromium-browser || $(BIN)/playwright install chromium || true
	@touch $@ .venv/run-ready
