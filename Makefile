PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
# Hermes pins its dependencies, so the tests run it from an environment of its own.
HERMES_VENV := .venv-hermes

AGENTS := .agents

.PHONY: run test soak bench lint prefilter

run: $(VENV)/.runtime
	exec $(BIN)/cortexd serve

test: $(VENV)/.dev $(HERMES_VENV)/.installed $(AGENTS)/.installed
	env -u PYTHONDONTWRITEBYTECODE $(BIN)/pytest -n auto

# The fault tests at full length, which takes about 25 minutes.
soak: $(VENV)/.dev
	SOAK=1 $(BIN)/pytest tests/faults -rP

bench: $(VENV)/.dev $(HERMES_VENV)/.installed
	$(BIN)/python -m benchmarks.side_by_side $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

prefilter: $(VENV)/.runtime
	$(BIN)/python -m training.prefilter

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("cortexd needs Python 3.11 or newer: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.runtime: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ $(VENV)/.runtime

$(HERMES_VENV)/.installed: | $(BIN)/python
	$(PYTHON) -m venv $(HERMES_VENV)
	$(HERMES_VENV)/bin/pip install --quiet --disable-pip-version-check 'hermes-agent[anthropic]==0.19.0'
	@touch $@

$(AGENTS)/.installed:
	npm install --silent --no-audit --no-fund --prefix $(AGENTS) @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3
	@touch $@
