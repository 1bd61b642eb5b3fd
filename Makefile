PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
FOLDERS := grammar dsl compiler runtime playtest frontends cli scenarios
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

# Many tests start scnc afresh, which is several times slower if Python may not cache its bytecode.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: play test test-slow test-windows lint typecheck bench js

play: $(VENV)/.product
	$(BIN)/scnc check scenarios/two_towers.scn
	$(BIN)/scnc play scenarios/two_towers.scn --bot Blue

test: $(VENV)/.tools
	$(BIN)/python -m pytest -q -n auto --dist worksteal -m "not slow"

test-slow: $(VENV)/.tools
	$(BIN)/python -m pytest -q -n auto --dist worksteal -m slow

test-windows: $(VENV)/.tools
	tests/windows/set_up.sh
	$(BIN)/python -m pytest -q tests/windows

lint: typecheck
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports

# mypy cannot follow package-dir, so it is shown the folders under their installed names.
typecheck: $(VENV)/.tools
	mkdir -p build/typecheck/scnc
	for folder in $(FOLDERS); do ln -sfn ../../../$$folder build/typecheck/scnc/$$folder; done
	MYPYPATH=build/typecheck $(BIN)/mypy --strict -p scnc

bench: $(VENV)/.tools
	status=0; for script in speed scale checking playtesting recheck browser embedding exported painting; do \
	  $(BIN)/python benchmarks/$$script.py || status=1; done; exit $$status

js: $(VENV)/.product
	$(BIN)/scnc js -o build/js

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml | $(BIN)/python
	$(PIP) -e .
	touch $@

$(VENV)/.tools: pyproject.toml | $(BIN)/python
	$(PIP) -e '.[all,dev]'
	touch $@ $(VENV)/.product
