"""What counts as a dead reference when git has no history to offer."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cortexd.drift.findings import Subject, find_drift
from cortexd.drift.references import references
from cortexd.drift.service.checkout import DiskCheckout
from tests.support.machine import write

FILES = {
    "src/app.ts": "",
    "src/store/db.ts": "",
    "src/store/cache.ts": "",
    "docs/guide.md": "# Guide\n\n## First steps (quick)\n",
    "scripts/deploy.sh": "",
    "services/api/handlers/user.py": "",
    "services/api/package.json": json.dumps({"scripts": {"serve": "node ."}}),
    "package.json": json.dumps({"scripts": {"test:unit": "vitest"}, "devDependencies": {"@acme/wombat": "1"}}),
    "Makefile": "include rules.mk\nCC := gcc\nbuild lint: deps\n\techo a: b\nimage-%:\n\ttrue\n",
    "rules.mk": "release:\n",
    "justfile": "alias f := fmt\n@fmt path='.':\n  true\nmod db\n",
    "var/reports/.gitignore": "*\n!.gitignore\n",
    ".gitignore": "src/reports/\n*.snap.ts\n",
}


@pytest.fixture
def dead(repository):
    checkout = DiskCheckout(repository(FILES).root)
    return lambda text, file="AGENTS.md": list(find_drift({file: text}, checkout, {file: Subject.THIS_PROJECT}).dead)


@pytest.mark.parametrize(
    ("text", "reference", "kind"),
    [
        ("Routing lives in `src/router.ts`.", "src/router.ts", "path"),
        ("Routing lives in src/router.ts, near the top.", "src/router.ts", "path"),
        ("Start at `src/router.ts:40`.", "src/router.ts", "path"),
        ("Never edit `src/router.ts`. It is fragile.\n\nTests cover `src/gate.ts`.", "src/gate.ts", "path"),
        ("路由在src/router.ts里。", "src/router.ts", "path"),
        ("Workers live in `src/workers/`.", "src/workers/", "path"),
        ("Install with `scripts/setup`.", "scripts/setup", "path"),
        ("Results go to `reports/`.\n\nRouting lives in `src/router.ts`.", "src/router.ts", "path"),
        ("<!-- Keep both equal (scripts/parity.sh). -->", "scripts/parity.sh", "path"),
        ("Read STYLE.md first.", "STYLE.md", "path"),
        ("- `db.ts`: rows\n- `cache.ts`: keys\n- `queue.ts`: jobs", "queue.ts", "path"),
        ("```sh\n./scripts/seed.sh --all\n```", "./scripts/seed.sh", "path"),
        ("The [setup](docs/setup.md#linux) page.", "docs/setup.md", "link"),
        ("[setup]: docs/setup.md", "docs/setup.md", "link"),
        ("The [router](mdc:src/router.ts).", "src/router.ts", "link"),
        ("The [guide](docs/guide.md#last-steps).", "docs/guide.md#last-steps", "link"),
        ("@docs/style.md", "@docs/style.md", "import"),
        ("Follow @docs/style.md closely.", "@docs/style.md", "import"),
        ("Run `npm run lint`.", "npm run lint", "script"),
        (
            "```\n# Create a user\nCI=1 pnpm --filter api seed:users  # once\n```",
            "pnpm --filter api seed:users",
            "script",
        ),
        ("`cd services/api && yarn migrate`", "yarn migrate", "script"),
        ("`make -j 4 docs V=1`", "make -j 4 docs", "target"),
        ("`make CC`", "make CC", "target"),
        ("`just bench`", "just bench", "target"),
        ("The no-cache and new_user flags live in `src/flags.ts`.", "src/flags.ts", "path"),
        ("旧的已删除。`src/router.ts` 负责路由。", "src/router.ts", "path"),
    ],
)
def test_a_dead_reference_is_found(dead, text, reference, kind):
    assert [(one.written, one.kind) for one in dead(text)] == [(reference, kind)]


ALIVE = (
    "`src/app.ts`, `./src/store/`, `db.ts`, `src/store/db`, `src/store/db.js` and `src/store/db.ts::open`",
    "In `services/api/`, see `handlers/user.py`.",
    "[a](docs/guide.md#first-steps-quick) [b](docs/guide.md#L2) [c](docs/guide.md?plain=1) [d](docs/gu%69de.md)",
    "`npm run test:unit`, `npm run serve`, `pnpm install`, `pnpm tsc`, `pnpm wombat`, `bun test`, `bun run x.ts`",
    "`make build lint`, `make release`, `make image-api`, `just fmt src`, `just f`, `just db::up`, `just --list`",
)
GENERATED_OR_IGNORED = ("`src/reports/latest.md`, `src/app.snap.ts`, `dist/app.js`, `src/api.gen.ts`, `src/.env`",)
PLACEHOLDERS = (
    "`src/<name>.ts`, `src/{a,b}.ts`, `src/*.test.ts`, `src/foo.ts`, `src/MyWidget.ts`, `src/.../x.ts`, `$DIR/a.sh`",
    "`src/store/TableName.ts`, `docs/YYYY-MM-DD.md`, `docs/week-N/`, [text](url), `npm run <script>`, `make TARGET=x`",
)
NOT_PATHS = (
    "https://example.com/src/gone.ts, `github.com/acme/src/x.go`, [site](/docs/start), [mail](mailto:a@b.md)",
    "`@acme/ui`, `next/image`, `Node.js`, `os.path`, `application/json`, `docs/fix-typo`, and/or, @alice, @acme/ui.js",
    "`/etc/app/gone.yaml`, `~/gone.md`, `../sibling/src/gone.ts`, [up](../gone.md)",
    "```\nmake sure it passes\njust a note\n```",
    "```python\nopen('src/gone.json')\n```",
    "Write links as `[a](docs/gone.md)`.",
    "---\nglobs: src/gone.ts\n---\nText.",
    "`cd ../other && make docs`",
    "```sh\ncd ~/other\nmake docs\n```",
)
HEDGED = (
    "Tests sit beside their code, e.g. `src/cart.test.ts`.",
    "Create `src/routes/cart.ts` for the route.",
    "`src/gone.ts` was removed in the rewrite.",
    "Read `docs/notes.md` if it exists.",
    "There is no `npm test` here.",
    "The upstream repository keeps it in `src/gone.ts`.",
    "Examples:\n\n- `src/cart.ts`\n  - `src/cart.test.ts`",
    "# Shop\n\n## Roadmap\n\n- `src/billing.ts`",
    "例如 `src/cart.ts`",
    "Es gibt keine `src/cart.ts`.",
    "`src/gone.ts` a été SUPPRIMÉ.",
)


@pytest.mark.parametrize("text", [*ALIVE, *GENERATED_OR_IGNORED, *PLACEHOLDERS, *NOT_PATHS, *HEDGED])
def test_what_is_not_claimed_or_not_gone_is_no_finding(dead, text):
    assert dead(text) == []


def test_a_nested_file_counts_from_its_folder_and_from_the_root(dead):
    text = "`handlers/user.py`, `src/app.ts`, [guide](../../docs/guide.md) and `handlers/cart.py`"

    assert [one.written for one in dead(text, "services/api/AGENTS.md")] == ["handlers/cart.py"]


def test_a_template_describes_another_project(dead):
    assert dead("`src/gone.ts`", "templates/starter/AGENTS.md") == []


def test_a_unique_name_and_a_near_task_are_suggested(dead):
    found = dead("`src/user.py`, `src/app.tsx`, [g](guide.md), `npm run test:units`, `src/gone.ts`")

    assert [one.suggestion for one in found] == [
        "services/api/handlers/user.py",
        "src/app.ts",
        "docs/guide.md",
        "npm run test:unit",
        None,
    ]


@pytest.mark.parametrize(
    "makefile", ["include $(SHARED)/base.mk\n", "%:\n\t./run $@\n", "JOBS = docs site\n$(JOBS):\n", ".DEFAULT:\n"]
)
def test_a_makefile_that_computes_its_targets_is_believed(repository, makefile):
    assert repository({"Makefile": makefile, "AGENTS.md": "`make docs`"}).dead() == []


def test_a_broken_manifest_proves_nothing(repository):
    project = repository({"package.json": "{}", "AGENTS.md": "`npm run lint`"})
    assert project.dead() == ["npm run lint"]

    write(project.root / "package.json", '{"scripts": {')
    assert project.dead() == []


PIECES = "`,```,\n, ,- ,# ,[a](,),@,src/,../,a.md,#,make ,x,%00,\0,|"


def test_any_text_is_judged_and_each_reference_is_where_it_is_said_to_be(dead):
    @settings(max_examples=300)
    @given(st.lists(st.sampled_from(PIECES.split(",")), max_size=25).map("".join))
    def holds(text):
        for one in (*references(text), *dead(text)):
            assert text.split("\n")[one.line - 1][one.column - 1 :].startswith(one.written.partition("\n")[0])

    holds()
