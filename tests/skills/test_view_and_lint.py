from pathlib import Path

import pytest

import cortexd
from cortexd.errors import BadInputError
from cortexd.hosts.hermes import skills
from tests.support.knowledge import ATTACK, KEY
from tests.support.machine import write

HEAD = "---\nname: tides\ndescription: Predict tides.\n---\n"


def install(machine, files, place="sea/tides"):
    folder = machine.hermes_home / "skills" / place
    for name, text in files.items():
        write(folder / name, text)
    return folder


def findings(machine, **fields):
    return [(one["rule"], one["message"]) for one in machine.ask("/v1/skills/lint", **fields)["findings"]]


def test_skills_are_found_where_hermes_finds_them(machine):
    for place in ("sea/tides", ".archive/old", "sea/tides/references/copy", "node_modules/x"):
        install(machine, {"SKILL.md": "Text."}, place)
    (machine.hermes_home / "skills/loop").symlink_to(machine.hermes_home / "skills")
    write(machine.home / "shared/moon/SKILL.md", "Text.")
    write(machine.hermes_home / "config.yaml", "skills: {external_dirs: [~/shared]}")

    assert [one["name"] for one in machine.ask("/v1/skills")["skills"]] == ["tides", "moon"]


def test_view_gives_the_index_or_one_part(machine):
    install(machine, {"SKILL.md": f"{HEAD}Index.", "references/a.md": "# A\n\n## Neap\n\nLow.\n\n## Spring\n"})

    assert machine.ask("/v1/skills/view", name="sea/tides")["files"] == ["references/a.md"]
    assert machine.cli("skill", "view", "tides", "references/a.md#neap").stdout == "## Neap\n\nLow.\n\n"


@pytest.mark.parametrize(
    "file", ["../other/SKILL.md", "/etc/hostname", "out.md", "up/other/SKILL.md", ".env", "a\0b", "references"]
)
def test_view_stays_inside_the_skill(machine, file):
    folder = install(machine, {"SKILL.md": HEAD, ".env": "A=1", "references/a.md": ""})
    (folder / "out.md").symlink_to(install(machine, {"SKILL.md": "Other."}, "sea/other") / "SKILL.md")
    (folder / "up").symlink_to(folder.parent)

    with pytest.raises(BadInputError, match="cannot be shown"):
        machine.ask("/v1/skills/view", name="tides", file=file)


def test_the_agent_views_scanned_and_masked_text_of_enabled_skills(machine):
    install(machine, {"SKILL.md": f"{HEAD}Tides.\n\n{ATTACK}\n\n{KEY}\n"})

    text = machine.ask("/v1/skills/view", name="tides", session_id="s")["text"]
    assert ("Tides." in text, ATTACK in text, KEY in text) == (True, False, False)

    write(machine.hermes_home / "config.yaml", "skills: {disabled: [tides]}")
    with pytest.raises(BadInputError, match="disabled"):
        machine.ask("/v1/skills/view", name="tides", session_id="s")


@pytest.mark.parametrize(
    ("text", "rule", "words"),
    [
        ("Only prose.", "front-matter", "must begin with front matter"),
        (f"\n{HEAD}Text.", "front-matter", "must begin with front matter"),
        ("---\nname: tides\n---\nText.", "front-matter", "has no description"),
        (HEAD.replace("tides\n", "The Tides\n") + "Text.", "front-matter", "lower-case"),
        (HEAD.replace("Predict", "Use: predict") + "Text.", "front-matter", "not valid YAML"),
        (HEAD, "front-matter", "nothing after"),
        (f"{HEAD}café".encode("cp1252"), "unreadable", "not UTF-8"),
        (HEAD.replace("Predict", "word " * 20) + "Text.", "long-description", "shows 60"),
        (HEAD + "word " * 9_000, "not-lean", "references/"),
        (HEAD + "word " * 21_000, "too-large", "100,000"),
        (f"{HEAD}See `references/gone.md`.", "dead-reference", "references/gone.md"),
        (f"{HEAD}See [more](more.md#top).", "dead-reference", "more.md"),
        (f"{HEAD}```\npython ${{HERMES_SKILL_DIR}}/scripts/gone.py\n```", "dead-reference", "scripts/gone.py"),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else "",
)
def test_each_fault_is_found_alone(machine, text, rule, words):
    install(machine, {"SKILL.md": text})

    assert [(found, words in message) for found, message in findings(machine)] == [(rule, True)]


@pytest.mark.parametrize(
    "text",
    [
        "See references/a.md, [this](./references/a.md#top) and `templates/page.md.template`.",
        "Run the project's `scripts/build.sh` and open `assets/logo.png`.",
        "Names look like `references/<topic>.md`, `references/*.md` or `[text](references/name.md)`.",
        "Create `references/notes.md`, for example `references/api.md`.",
        "The `moon` skill has\n`references/phases.md`; so has ../moon/references/phases.md.",
        "[Site](https://example.org/references/x.md), [title](url), `~/docs/references/y.md`",
    ],
)
def test_these_are_not_dead_references(machine, text):
    install(machine, {"SKILL.md": HEAD + text, "references/a.md": "", "templates/page.md.template": ""})
    install(machine, {"SKILL.md": HEAD.replace("tides", "moon") + "Text."}, "moon")

    assert findings(machine) == []


def test_a_dead_link_in_a_reference_only_warns(machine):
    install(machine, {"SKILL.md": f"{HEAD}Text.", "references/a.md": "[b](b.md) [c](c.md)", "references/b.md": ""})

    assert findings(machine) == [("dead-link", "c.md does not exist")]
    assert [machine.cli("skill", "lint", "tides", *flags).returncode for flags in ([], ["--strict"])] == [0, 1]


def test_two_skills_of_one_name_are_an_error(machine):
    for place in ("sea/tides", "old/copy"):
        install(machine, {"SKILL.md": f"{HEAD}Text."}, place)

    assert [rule for rule, _ in findings(machine, skills=["sea/tides"])] == ["duplicate-name"]
    with pytest.raises(BadInputError, match="category/name"):
        machine.ask("/v1/skills/view", name="tides")


def test_a_search_that_reaches_its_limit_says_where(machine, monkeypatch):
    for name in ("moon", "tides"):
        last = install(machine, {"SKILL.md": HEAD.replace("tides", name) + "Text."}, name)
    monkeypatch.setattr(skills, "MAX_FOLDERS", 3)
    assert findings(machine) == []

    monkeypatch.setattr(skills, "MAX_FOLDERS", 2)
    reason = f"the search for skills ended after 2 folders, before {last}"

    listed = machine.ask("/v1/skills")["skills"]
    assert [(one["name"], one["description"]) for one in listed] == [("moon", "Predict moon."), ("…", reason)]
    assert findings(machine) == findings(machine, skills=[last.parent]) == [("not-checked", reason)]
    with pytest.raises(BadInputError, match="ended after 2 folders"):
        machine.ask("/v1/skills/view", name="tides")
    machine.engine.refresh(None)
    assert [warning["message"].splitlines()[0] for warning in machine.ask("/v1/health")["warnings"]] == [reason]


def test_a_skill_with_too_many_files_says_so_and_calls_none_of_them_dead(machine, monkeypatch):
    install(machine, {"SKILL.md": f"{HEAD}See references/b.md.", "a.md": "", "references/b.md": ""})
    monkeypatch.setattr(skills, "MAX_FILES_EACH", 3)
    assert findings(machine) == []

    monkeypatch.setattr(skills, "MAX_FILES_EACH", 2)

    assert machine.ask("/v1/skills/view", name="tides")["files"] == ["a.md", "… only 2 of its files are listed"]
    assert [rule for rule, _ in findings(machine)] == ["not-checked"]


def test_the_plugins_own_skill_passes(machine):
    folder = machine.folder(
        {"knowledge/SKILL.md": (Path(cortexd.__file__).parent / "hosts/hermes/plugin/knowledge-skill.md").read_text()}
    )

    assert machine.ask("/v1/skills/lint", skills=[folder]) == {"skills": 1, "findings": []}
