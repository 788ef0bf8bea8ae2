PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
KERNEL := pyproject.toml CMakeLists.txt $(wildcard native/*.hpp native/*.cpp)

.PHONY: demo test lint format web serve clean

demo: $(VENV)/.installed
	$(BIN)/pddlkit build examples/domain.pddl examples/problem.pddl

test: lint $(if $(shell command -v npm),web)
	$(BIN)/pytest -q -n auto --dist loadgroup

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(VENV)/.installed-dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

web: web/node_modules/.package-lock.json
	npm --prefix web run --silent build

serve: web
	npm --prefix web run --silent serve

clean:
	rm -rf $(VENV) build dist web/dist web/node_modules

web/node_modules/.package-lock.json: web/package-lock.json
	npm --prefix web ci

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: $(KERNEL) | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	touch $@

# The tests compare both engines, so here a kernel that does not compile is an error.
$(VENV)/.installed-dev: $(KERNEL) | $(BIN)/python
	PDDLKIT_REQUIRE_KERNEL=1 $(BIN)/python -m pip install -q -e ".[dev]"
	touch $@ $(VENV)/.installed
