PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run test lint benchmarks set-up schema constraints

run: set-up
	$(BIN)/appraisal run

test: set-up .venv/test.stamp
	@$(BIN)/python scripts/set_up.py --tests
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/lint.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

benchmarks: set-up .venv/benchmarks.stamp .venv/test.stamp
	for each in advice fairness analysis ingestion shapes letters runs report commands; do \
		$(BIN)/python benchmarks/$$each.py || exit; \
	done

set-up: .venv/product.stamp
	@$(BIN)/python scripts/set_up.py

schema: set-up
	$(BIN)/python scripts/make_schema.py

constraints:
	uv pip compile --quiet --universal --upgrade --python-version 3.15 --all-extras --no-header --no-annotate \
		pyproject.toml -o constraints.txt

.venv/product.stamp: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) -e .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/%.stamp: .venv/product.stamp
	$(INSTALL) -e '.[$*]'
	touch $@
