PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
BIOME := npx --yes @biomejs/biome@2.6.12
MANAGE := DJANGO_SETTINGS_MODULE=tests.settings $(BIN)/python manage.py
ON_POSTGRES := operations upgrade common outbound accounts publishing records reviewing serving editing transfer overview \
	galley/test_client.py

.PHONY: run test test-postgres lint format lock migrations bench screenshots

run: $(READY)
	$(BIN)/galley serve $(ARGS)

# Without a Chromium on PATH, try for Playwright's own. The browser tests say so if there is neither.
test: $(READY)
	@{ command -v chromium || command -v chromium-browser; } >/dev/null || $(BIN)/playwright install chromium || true
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

# What touches the database, on a throw-away PostgreSQL cluster.
test-postgres: $(READY)
	.ci/with-postgres $(BIN)/pytest -n 2 --dist loadfile $(addprefix tests/,$(ON_POSTGRES)) $(ARGS)

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/djangofmt check templates
	$(BIOME) ci --error-on-warnings static
	$(MANAGE) makemigrations --check --dry-run

format: $(READY)
	$(BIN)/ruff check --fix-only --quiet
	$(BIN)/ruff format --quiet
	$(BIN)/djangofmt check --fix templates
	$(BIOME) check --write static

migrations: $(READY)
	$(MANAGE) makemigrations
	$(BIN)/ruff check --fix-only --quiet editor/migrations
	$(BIN)/ruff format --quiet editor/migrations

bench: $(READY)
	$(BIN)/python -m benchmarks.renderer_speed
	$(BIN)/python -m benchmarks.editor_speed
	$(BIN)/python -m benchmarks.scale
	.ci/with-postgres $(BIN)/python -m benchmarks.mixed
	$(BIN)/python -m benchmarks.peers

screenshots: $(READY)
	$(BIN)/python -m docs.screenshots

lock:
	uv pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make lock" --output-file requirements.lock

$(READY): pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --requirement requirements.lock --editable .
	touch $@
