# Every target sets up .venv first, if it is missing or requirements.lock has changed.

PYTHON = python3
DATA =
DEPTH =
SEED =
ONLY =
CHAPTER =
LAB_OPTIONS =
SITE = _build/html

BIN := .venv/bin
MAKEFLAGS += --no-print-directory
# Passes a value to the shell as one word, whatever spaces, quotes or dollar signs it holds.
quoted = '$(subst ','\'',$(value $(1)))'
option = $(if $(value $(2)),--$(1) $(call quoted,$(2)))
parameter = $(if $(value $(2)),-p $(1) $(call quoted,$(2)))

.PHONY: help book test lint lab browser crosscheck bench studies acceptance setup clean
.PHONY: chapter reference-check reference-update estimates lock

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-17s %s\n", $$1, $$2 }' Makefile
	@echo
	@echo "  DATA=<folder>|simulated  DEPTH=draft|standard|paper  SEED=<integer>  PYTHON=<3.11 to 3.14>"

book: setup ## Fit the models, and build the site and the PDF in _build/ (DATA, DEPTH, SEED)
	@$(BIN)/python -m paper.build $(call option,data,DATA) $(call option,depth,DEPTH) $(call option,seed,SEED)

chapter: setup ## Build some chapters alone, in _build/look (CHAPTER="book/experiment.md ...", DATA, DEPTH, SEED)
	$(if $(CHAPTER),,$(error Name a chapter, as in: make chapter CHAPTER=book/experiment.md))
	@$(BIN)/python -m oldnew.publish $(CHAPTER) book/references.md --out _build/look $(if $(filter simulated,$(DATA)),--stamp simulated) \
		$(call parameter,data,DATA) $(call parameter,depth,DEPTH) $(call parameter,seed,SEED)

test: setup ## Run the tests
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lint: setup ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lab: setup ## Open the chapters as notebooks in JupyterLab; saving one updates its Markdown
	$(BIN)/jupytext --quiet --sync --set-kernel python3 $$(grep -rl --include '*.md' --exclude-dir .ipynb_checkpoints '{code-cell}' book)
	$(BIN)/jupyter-lab --notebook-dir . --ServerApp.default_url /lab/tree/book $(LAB_OPTIONS)

browser: setup ## Open every page of the built site in Chromium, offline, and report faults (SITE)
	SITE=$(call quoted,SITE) $(BIN)/python -m pytest --quiet tests/browser/check_*.py

crosscheck: setup ## Compare the PyMC models with Stan (needs CmdStan)
	$(BIN)/python stan/crosscheck.py

bench: setup ## Run the benchmarks (ONLY=efficiency|commands|make|brms, DATA)
	$(BIN)/python -m benchmarks.run $(ONLY) $(call option,data,DATA)

studies: setup ## Redo the long studies, in data/studies (ONLY="names", DATA)
	$(BIN)/python -m paper.studies $(ONLY) $(call option,data,DATA)

reference-check: setup ## Compare the last build's numbers, claims and verdict with the committed ones
	$(BIN)/python -m paper.reference check

reference-update: setup ## Make the last build, at DEPTH=paper, the committed one in data/reference
	$(BIN)/python -m paper.reference update

estimates: setup ## Refit the estimates that the package ships for simulation (DATA)
	$(BIN)/python -m paper.reference estimates $(call option,data,DATA)

lock: setup ## Write requirements.lock again, after a change to pyproject.toml
	$(BIN)/uv pip compile -q pyproject.toml --all-extras --universal --python-version 3.11 \
		--fork-strategy fewest --no-header --no-annotate -o requirements.lock

acceptance: setup ## Take other labs' data sets from their files to a report (ONLY="names", DEPTH)
	$(BIN)/python examples/acceptance.py $(ONLY) $(call option,depth,DEPTH)
	$(if $(ONLY),,$(BIN)/python -m pytest -m slow)

setup: ## Make .venv, and nothing else
	@command -v $(call quoted,PYTHON) >/dev/null || { echo "There is no $(PYTHON). Install Python 3.11 to 3.14, or name it with PYTHON=/path/to/it." >&2; exit 1; }
	@$(call quoted,PYTHON) scripts/set_up.py $(if $(filter command line,$(origin PYTHON)),--chosen)

clean: ## Delete _build/, with all that is cached there; .venv and data/raw/ stay
	rm -rf _build
