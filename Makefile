PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: demo ui test quality

demo: .venv/.installed
	$(BIN)/ctrnet erase demo/cafe.jpg --compare --overwrite

ui: .venv/.installed
	$(BIN)/ctrnet ui

test: .venv/.installed
	$(BIN)/pytest

quality: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.installed: requirements.txt setup.py .python-version
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -e ".[dev,ui]"
	touch $@
