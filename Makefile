PYTHON ?= python3
BIN := .venv/bin
VENV := .venv/installed
NODE := node_modules/.package-lock.json
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile

.PHONY: read test lint refresh widgets pdf

read: $(VENV)  ## build the web book and serve it on localhost
	$(BIN)/stridebook read

test: $(VENV)  ## every test, the notebooks and the browser included
	$(PYTEST)
	CUDA_VISIBLE_DEVICES= $(PYTEST) --nbval --nbval-current-env book notebooks solutions exercises

lint: $(VENV) $(NODE)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

refresh: $(VENV)  ## rerun the notebooks, store their outputs, regenerate exercises/
	$(BIN)/stridebook refresh

pdf: $(VENV)  ## print the book to _build/book.pdf
	$(BIN)/stridebook pdf

widgets: $(NODE)  ## rebuild the committed widget bundle from frontend/
	npm run --silent build

$(VENV): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

$(NODE): package-lock.json
	npm ci
