PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint format openapi model kills fuzz guest open-webui bench fit fit-routes pins

run: .venv/.with-runtime
	@$(BIN)/lkr serve

test: .venv/.with-test
	$(BIN)/pytest -n auto --dist loadgroup

lint: .venv/.with-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

format: .venv/.with-lint
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

openapi: .venv/.with-test
	$(BIN)/python -m tests.openapi_file

kills: .venv/.with-test
	KILLS=200 $(BIN)/pytest -n auto tests/faults/test_kills.py

fuzz: .venv/.with-test
	FUZZ=5000 STATEFUL=20000 $(BIN)/pytest -n auto -rP tests/bad_input/test_fuzz.py tests/bad_input/test_schemathesis.py

guest: model
	$(BIN)/python -m tests.guest

# Needs open-webui and chromium on the PATH.
open-webui: .venv/.with-test
	$(BIN)/python -m tests.open_webui

model: .venv/.with-test
	@$(BIN)/python -m registry.providers.granite_setup

bench: model
	$(BIN)/python -m benchmarks $(ONLY)

fit: model
	$(BIN)/python -m benchmarks.fit $(DATA)

fit-routes: model
	$(BIN)/python -m benchmarks.fit.routes

# Needs uv.
pins:
	uv pip compile --quiet --universal --all-extras --python-version 3.11 --no-header --no-annotate pyproject.toml -o constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.with-%: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv, which takes a minute the first time."
	@$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.$(if $(filter runtime,$*),,[$*])'
	@touch $@
