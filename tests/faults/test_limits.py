"""Each limit is documented, and input past it is refused by a daemon that could not afford to try."""

import json
import pkgutil
import re
import resource
import sys
from pathlib import Path

import psutil
import pytest

from cortexd.client import RefusedError
from cortexd.daemon.api import MAX_BODY_BYTES
from tests.support.machine import write

PAGE = Path(__file__).parents[2] / "docs/limits.md"
# For each row of the page, in order, the constant behind each of its figures.
CONSTANTS = """
    daemon.api.MAX_BODY_BYTES daemon.workers.DEADLINE_SECONDS
    daemon.workers.MAX_WAITING
    daemon.events.MAX_SUBSCRIBERS daemon.events._MAX_BACKLOG
    core.files.MAX_FILE_BYTES
    context.truncation.MAX_SCANNED_WHOLE
    context.project.MAX_CHARS_SCANNED context.project.MAX_WORK
    scan.budget.BASE_UNITS
    context.composition.MAX_IMPORT_DEPTH context.composition.MAX_IMPORTS
    context.discovery.MAX_TREE_DIRECTORIES context.discovery.MAX_TREE_FILES
    context.rules.MAX_RULES
    context.changes.MAX_NOTE_CHARS
    core.config.MAX_CONFIG_BYTES
    memory.service.files.MAX_BYTES memory.service.surveys.MAX_ENTRIES
    memory.extraction.note.MAX_CHARS
    hosts.claude_code.host.MAX_TOPICS
    attention.service.MAX_PROJECTS attention.service.MAX_SECONDS
    drift.service.reports.MAX_FOLDERS
    hosts.hermes.skills.MAX_FOLDERS hosts.hermes.skills.MAX_FILES_EACH
    resolve.service.indexes.MAX_FILES resolve.service.indexes.MAX_TEXT_BYTES resolve.service.indexes.MAX_FILE_BYTES
    search.store.MAX_INDEXES search.store.MAX_BYTES
    wiki.service.listing.MAX_FILES
    knowledge.service.formats.MAX_TEXT_BYTES knowledge.service.formats.MAX_BOOK_BYTES
    daemon.watcher.MAX_WATCHES daemon.watcher.MAX_WATCHES_EACH
    context.store.MAX_SESSIONS
    core.journal.MAX_EVENTS routing.store.MAX_RECORDS
    memory.service.files.MAX_BACKUPS
    memory.service.checkpoints.MAX_KEPT
    routing.service.audit.MAX_BYTES daemon.logs.MAX_FILE_BYTES
"""
UNITS = {"": 1, "KiB": 2**10, "MiB": 2**20}
SPARE_MEMORY = 400 * 2**20

ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30))
MERGES = "m0: &m0 {x: y}\n" + "".join(f"m{n}: &m{n} {{<<: [*m{n - 1}, *m{n - 1}]}}\n" for n in range(1, 60))
BOMBS = [f"{ALIASES}tags: *a29\nrules: *a29\nport: *a29\n", MERGES, "a: " + "[b," * 9_000, "a: &a [*a]\nrules: *a\n"]


def test_the_page_gives_the_figures_that_the_code_has():
    rows = PAGE.read_text().partition("|---|---|---|\n")[2].partition("\n\n")[0].splitlines()

    for row, names in zip(rows, CONSTANTS.strip().splitlines(), strict=True):
        figures = re.findall(r"(\d[\d,]*) ?([KM]iB)?", row.split("|")[2])
        in_code = [pkgutil.resolve_name(f"cortexd.{name}") for name in names.split()]
        assert [int(figure.replace(",", "")) * UNITS[unit] for figure, unit in figures] == in_code, row


@pytest.mark.skipif(sys.platform != "linux", reason="sets a limit on another process")
async def test_input_past_each_limit_is_refused_within_a_memory_cap(machine, daemon):
    cap = psutil.Process(daemon.process.pid).memory_info().data + SPARE_MEMORY
    resource.prlimit(daemon.process.pid, resource.RLIMIT_DATA, (cap, cap))

    def ask(route, **fields):
        try:
            return json.dumps(daemon.client.ask(route, fields, timeout=20))
        except RefusedError as refusal:
            assert refusal.status < 500, refusal  # noqa: PT017 - an answer and a refusal are both in order.
            return str(refusal)

    await endless_body_is_cut_off(daemon)
    huge_files_are_not_read(machine, ask)
    huge_fields_are_cheap(machine, ask)
    imports_and_depth_end(machine, ask)
    yaml_cannot_multiply(machine, ask)
    patterns_cannot_explode(machine, ask)

    assert not [fault for fault in daemon.logged("fault") if fault["code"] == "internal"]


async def endless_body_is_cut_off(daemon):
    async def chunks():
        for _ in range(MAX_BODY_BYTES // 2**20 + 2):
            yield b" " * 2**20

    async with daemon.http() as http, http.post("/v1/scan", data=chunks()) as response:
        assert response.status == 413


def huge_files_are_not_read(machine, ask):
    root, home = machine.folder(), machine.folder()
    paths = [
        root / "AGENTS.md",
        home / "memories/MEMORY.md",
        home / "reasoning-router/config.yaml",
        home / "skills/a/SKILL.md",
    ]
    for path in paths:
        with write(path, "").open("wb") as sparse:
            sparse.truncate(2**33)

    assert "larger than" in ask("/v1/context", cwd=root)
    assert "larger than" in ask("/v1/scan", path=paths[0])
    assert "larger than" in ask("/v1/drift", cwd=root)
    assert "larger than" in ask("/v1/memory", home=home)
    assert "larger than" in ask("/v1/router/command", home=home)
    assert "larger than" in ask("/v1/skills/lint", home=home)
    assert "larger than" in ask("/v1/skills/learn", home=home, name="b", sources=[paths[0]])
    assert "larger than" in ask("/v1/wiki/lint", wiki=root)


def huge_fields_are_cheap(machine, ask):
    huge, session = "a/" * 2**20, {"session_id": "s", "home": machine.folder()}
    for name in ("path", "file_path", "workdir", "command"):
        assert "text" in ask("/v1/context/hints", **session, cwd=machine.folder(), tool="terminal", args={name: huge})
    assert "effort" in ask("/v1/route", **session, platform="telegram", text=huge)
    assert "pending" in ask("/v1/route/reply", **session, user_message=huge, assistant_response=huge)
    assert "recovery" in ask("/v1/checkpoint", **session, user_message=huge)
    assert len(ask("/v1/router/command", args=f"platforms {huge}")) < 1_000


def imports_and_depth_end(machine, ask):
    chain = {f"{number}.md": f"Part {number}.\n\n@{number + 1}.md" for number in range(50)}
    assert "imports go at most" in ask("/v1/context", cwd=machine.folder(chain | {"AGENTS.md": "@0.md"}))
    wide = {f"{number}.md": f"Part {number}.\n\n@AGENTS.md" for number in range(300)}
    everything = "\n\n".join(f"@{name}" for name in wide)
    assert "past the limit" in ask("/v1/context", cwd=machine.folder(wide | {"AGENTS.md": everything}))
    deep = machine.folder({"AGENTS.md": ">" * 100_000 + " Quoted.", "d/" * 300 + "AGENTS.md": "[" * 100_000})
    (deep / "loop").symlink_to(".")
    assert "AGENTS.md" in ask("/v1/context", cwd=deep, agents_md="tree")
    assert "findings" in ask("/v1/drift", cwd=deep)


def yaml_cannot_multiply(machine, ask):
    for bomb in BOMBS:
        page = f"---\n{bomb}\n---\nText."
        root = machine.folder({".cursor/rules/a.mdc": page, "concepts/a.md": page, "a.yaml": bomb})
        memory = f"In `{root}/a.yaml`, `port` is set to 80."
        files = {"config.yaml": bomb, "skills/a/SKILL.md": page, "memories/MEMORY.md": memory}
        machine.save_config(bomb)

        assert "config.yaml:" in ask("/v1/reload")
        assert "prompt" in ask("/v1/context", cwd=root)
        assert "findings" in ask("/v1/wiki/lint", wiki=root)
        assert "findings" in ask("/v1/skills/lint", home=machine.folder(files))
        assert "entries" in ask("/v1/memory", home=machine.folder(files))
        assert "config.yaml:" in ask("/v1/router/command", home=machine.folder({"reasoning-router/config.yaml": bomb}))


def patterns_cannot_explode(machine, ask):
    def configure(pattern):
        rules = {"scan": {"id": "local.a", "pattern": pattern}, "router": {"pattern": pattern, "effort": "high"}}
        machine.save_config(json.dumps({section: {"rules": [rule]} for section, rule in rules.items()}))
        return ask("/v1/reload")

    assert "RE2" in configure("((a{1000}){1000}){1000}")
    assert "config_revision" in configure("(a+)+(a|aa)*b")
    assert '"clean"' in ask("/v1/scan", text="a" * 100_000)
    assert "effort" in ask("/v1/route", text="a" * 100_000, dry_run=True)
    globs = ["{a,b}" * 40, *("*a" * wildcards + "b" for wildcards in range(1, 12))]
    rules = {f".cursor/rules/{number}.mdc": f"---\nglobs: {glob}\n---\nRule." for number, glob in enumerate(globs)}
    root = machine.folder(rules)
    assert "text" in ask("/v1/context/hints", cwd=root, session_id="s", tool="read_file", args={"path": "a" * 200})
