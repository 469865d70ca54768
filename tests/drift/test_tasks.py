"""Tasks in a project of several packages, their history, and commands that disagree with the lock file."""

import json

import pytest

from tests.support.machine import write


def package(name, **scripts):
    return json.dumps({"name": name, "scripts": scripts, "devDependencies": {"@playwright/test": "1"}}, indent=2)


MONOREPO = {
    "package.json": package("shop", lint="eslint .", build="turbo build", dev="turbo dev"),
    "apps/web/package.json": package("@shop/web", lint="next lint", e2e="playwright test"),
    "apps/api/package.json": package("@shop/api", seed="node seed.js"),
}


@pytest.mark.parametrize(
    ("text", "dead"),
    [
        ("`pnpm e2e`, `pnpm -r seed`, `pnpm -F './apps/*' seed`, `pnpm -F web e2e`, `npm run seed -w apps/api`", []),
        ("`pnpm --filter @shop/web seed`", ["pnpm --filter @shop/web seed"]),
        ("`npm run e2e --workspace=apps/api`", ["npm run e2e"]),
        ("`cd apps/api && npm run e2e`", ["npm run e2e"]),
        ("`pnpm test`", ["pnpm test"]),
        ("Before you push, run npm run typecheck.", ["npm run typecheck"]),
        ("```\nTypes: npm run typecheck\n```", ["npm run typecheck"]),
        ("Use npm run to start a script, as in npm run <name> or npm run db:*.", []),
        ("Run the checks, e.g. `npm run typecheck`.", []),
        ("Run the checks, e.g. `npm run lint`, `npm run build` or `npm run typecheck`.", ["npm run typecheck"]),
    ],
)
def test_a_task_is_looked_for_where_the_command_says(repository, text, dead):
    assert repository(MONOREPO | {"AGENTS.md": text}).dead() == dead


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_task_that_the_root_has_lost_is_dead_though_a_package_has_it(repository, is_committed):
    text = "Run `pnpm lint`.\n\n## In apps/web\n\nRun `pnpm lint`."
    project = repository(MONOREPO | {"AGENTS.md": text})
    write(project.root / "package.json", package("shop", build="turbo build", dev="turbo dev"))
    if is_committed:
        project.commit()

    [finding] = project.findings()

    assert (finding["line"], finding["fixable"]) == (1, False)
    assert finding["message"].startswith("it was removed from package.json")


@pytest.mark.parametrize(
    ("name", "before", "after", "text", "mended"),
    [
        ("package.json", package("a", test="jest"), package("a", unit="jest"), "`npm test`", "`npm run unit`"),
        ("package.json", package("a", test="jest"), package("a", unit="vitest"), "`npm test`", "`npm test`"),
        ("Makefile", "docs:\n\tsphinx\n", "site:\n\tsphinx\n", "`make docs V=1`", "`make site V=1`"),
        ("Makefile", "docs:\n\tsphinx\n", "site:\n\thugo\n", "`make docs`", "`make docs`"),
    ],
)
def test_a_task_is_mended_if_only_its_name_changed(machine, repository, name, before, after, text, mended):
    project = repository({name: before, "AGENTS.md": text})
    write(project.root / name, after)
    project.commit()

    done = machine.cli("check", "--fix", project.root)

    assert ((project.root / "AGENTS.md").read_text(), done.returncode) == (mended, int(mended == text))


def test_a_text_that_now_says_they_are_gone_is_right(repository):
    project = repository({"Makefile": "all:\ndocs:\n", "src/old.py": "x = 1", "AGENTS.md": "`make docs`, `src/old.py`"})
    write(project.root / "Makefile", "all:\n")
    write(project.root / "AGENTS.md", "`make docs` and `src/old.py` were removed.")
    project.git("mv", "src/old.py", "src/new.py")
    project.commit()

    assert project.dead() == []


def test_cmake_in_another_folder_does_not_excuse_the_makefile(repository):
    text = "`make docs`\n\n```\ncd native/build\nmake shaders\n```"

    assert repository({"Makefile": "all:\n", "native/CMakeLists.txt": "", "AGENTS.md": text}).dead() == ["make docs"]


@pytest.mark.parametrize(
    ("locks", "text", "found"),
    [
        ("pnpm-lock.yaml", "Run `npm install`.", {"npm install": "pnpm install"}),
        ("package-lock.json", "```\nyarn install --immutable\n```", {"yarn install": None}),
        ("uv.lock", "`poetry install`, then `poetry run pytest`", {"poetry install": "uv sync"}),
        ("bun.lock", "`npm run lint`, then `npm run build`", {"npm run lint": "bun run lint"}),
        ("pnpm-lock.yaml", "We use pnpm.\n\n`npm run lint`\n\n`npm ci`", {"npm ci": "pnpm install"}),
        ("pnpm-lock.yaml", "`pnpm install`, `npm i -g turbo`, `npm publish`, `bun run lint`, `npx tsc`", {}),
        ("pnpm-lock.yaml", "Never run `npm install`.", {}),
        ("pnpm-lock.yaml", "Run `npm install` or `pnpm install`.", {}),
        ("pnpm-lock.yaml", "`cd ../docs && npm install`", {}),
        ("pnpm-lock.yaml apps/web/package-lock.json", "`npm install`", {}),
        ("pnpm-lock.yaml yarn.lock", "`npm install`", {}),
        ("uv.lock", "`npm install`, `pip install -e .`", {}),
    ],
)
def test_a_command_that_disagrees_with_the_lock_file_is_found(repository, locks, text, found):
    project = repository(MONOREPO | dict.fromkeys(locks.split(), "") | {"AGENTS.md": text})

    assert project.suggestions() == found
    assert all(finding["kind"] == "lockfile" for finding in project.findings())


@pytest.mark.parametrize(("command", "code"), [("npm install", 1), ("npm run lint", 0)])
def test_only_an_install_with_the_wrong_program_fails_check(machine, repository, command, code):
    done = machine.cli("check", repository(MONOREPO | {"pnpm-lock.yaml": "", "AGENTS.md": f"`{command}`"}).root)

    assert (done.returncode, "[drift.lockfile]" in done.stdout) == (code, True)
