PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint install starter flink

demo: $(VENV)/installed
	$(BIN)/corefkb demo

test: $(VENV)/installed
	$(BIN)/pytest --numprocesses=2 --dist=loadfile --no-loadscope-reorder $(PYTEST_ARGS)

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rebuilds the starter knowledge base. COREFKB_DATA holds the reference corpus and categories.
starter: export COREFKB_DATA ?= $(abspath ../shared/data)
starter: export STARTER_WORK ?= $(HOME)/.cache/corefkb/starter-build
starter: $(VENV)/installed
	mkdir -p $(STARTER_WORK)
	$(BIN)/corefkb build --config training/starter.toml
	$(BIN)/corefkb export kb/starter/starter.zip --format starter --kb $(STARTER_WORK)/starter.sqlite

# Beam's Flink runner, for tests/pipelines/test_flink.py. It needs Linux, Java, Maven and cc.
flink: $(VENV)/flink/classpath $(VENV)/flink/loopback.so

$(VENV)/flink/classpath: tests/fixtures/flink/pom.xml
	mvn --batch-mode --quiet --file $< dependency:build-classpath -Dmdep.outputFile=$(abspath $@)
	touch $@

$(VENV)/flink/loopback.so: tests/fixtures/flink/loopback.c
	mkdir -p $(@D)
	$(CC) -Wall -shared -fPIC -o $@ $< -ldl

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
