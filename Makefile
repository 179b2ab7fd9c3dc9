PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PORTED := $(wildcard sources/*)

.PHONY: build ports check site test bench lint clean

build: $(VENV)/installed
	$(BIN)/python -m transpile build

# A port is never overwritten, so the old ones go first.
ports: $(VENV)/installed
	rm -rf generated/ports
	$(BIN)/python -m transpile port $(PORTED) -o generated/ports

check: $(VENV)/installed
	$(BIN)/python -m transpile build --check --diff
	rm -rf build/ports
	$(BIN)/python -m transpile port $(PORTED) -o build/ports
	diff -ru -x __pycache__ generated/ports build/ports

site: $(VENV)/installed
	$(BIN)/python -m transpile web $(if $(PYODIDE),--pyodide '$(PYODIDE)')

test: $(VENV)/installed-dev
	$(BIN)/python -m pytest -q -n auto

bench: $(VENV)/installed-dev
	$(BIN)/python -m tests.benchmarks

lint: $(VENV)/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

clean:
	rm -rf build dist *.egg-info .hypothesis .mypy_cache .pytest_cache .ruff_cache

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
	"transpile needs Python 3.11 or newer: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q transpile grammars
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[browser,dev,firmware]'
	$(BIN)/python -m compileall -q transpile grammars
	touch $(VENV)/installed $@
