PYTHON ?= python3
BIN := .venv/bin
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal
# On a Mac, pip picks the newest PyTorch that the system can run: from 2.12 on, it needs macOS 14.
TORCH := 'torch==2.13.0; sys_platform != "darwin"'
INSTALL := $(BIN)/pip install --constraint constraints.txt $(TORCH) --editable

.PHONY: run test quick lint setup

run: .venv/runnable
	$(BIN)/chtrumor serve

test: setup
	$(PYTEST)

quick: setup
	$(PYTEST) -m 'not (browser or postgres or ray or real_encoder or slow or tiny_model)'

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: .venv/installed

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "chtrumor needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/runnable: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[auth,postgres]'
	touch $@

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[dev]'
	touch $@ .venv/runnable
