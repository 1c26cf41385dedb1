PYTHON ?= python3
BIN := .venv/bin
# Container images often turn bytecode files off, and every start would then compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

NODE_BIN := node_modules/.bin
SCRIPTS := assets tests/scripts
# Playwright brings a Node of its own, so the tests need none on the machine.
NODE = $(shell $(BIN)/python -c "import playwright; print(playwright.__path__[0])")/driver/node
# Tests of one file stay in one process, where they share their sweeps and servers. Files keep their order, or
# Chromium would start cold for each.
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

.PHONY: run quick test test-all lint format

run: .venv/run-ready
	$(BIN)/reseed $(ARGS)

quick: .venv/dev-ready
	$(PYTEST) -m "not slow" --ignore tests/browser --ignore tests/system $(ARGS)
	$(NODE) --test tests/scripts/*.test.js

test: .venv/dev-ready
	$(PYTEST) --ignore tests/system $(ARGS)
	$(NODE) --test tests/scripts/*.test.js

test-all: test .venv/models-ready
	$(PYTEST) tests/system --ignore tests/system/test_other_models.py
	RESEED_TEST_MODELS=1 .venv/models/bin/python -m pytest tests/system/test_other_models.py

lint: .venv/dev-ready node_modules/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(NODE_BIN)/tsc
	$(NODE_BIN)/prettier --log-level warn --check $(SCRIPTS)

format: .venv/dev-ready node_modules/.ready
	$(BIN)/ruff format .
	$(NODE_BIN)/prettier --log-level warn --write $(SCRIPTS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Reseed needs Python 3.11 or newer. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

# pip would turn every module of every library into bytecode. Python does so for the few that are imported.
.venv/run-ready: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/pip install --no-compile -e .
	$(BIN)/python -m reseed.precompile
	$(BIN)/python -c "import reseed.cli.serve, reseed.web.server.serve"
	@touch $@

# Browser tests use a Chromium on PATH, and otherwise Playwright's own.
.venv/dev-ready: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/pip install -e ".[dev]"
	$(BIN)/python -m reseed.precompile
	command -v chromium-headless-shell || command -v chromium || \
		command -v chromium-browser || $(BIN)/playwright install chromium || true
	@touch $@ .venv/run-ready

# Sentence Transformers brings PyTorch and holds tokenizers below 1.0, so it gets an environment of its own,
# which borrows every other library from the first.
SITE := -c "import site; print(site.getsitepackages()[0])"
.venv/models-ready: .venv/dev-ready
	$(BIN)/python -m venv .venv/models
	echo "import site; site.addsitedir('$$($(BIN)/python $(SITE))')" > "$$(.venv/models/bin/python $(SITE))/borrowed.pth"
	.venv/models/bin/pip install torch==2.13.0 "sentence-transformers>=6"
	@touch $@

node_modules/.ready: package-lock.json
	@command -v npm >/dev/null || { echo "Checking the scripts needs npm, as from: apt install npm"; exit 1; }
	npm ci --no-audit --no-fund
	@touch $@
