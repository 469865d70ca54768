import hashlib
import os
import re
from pathlib import Path

import pytest

from cortexd.skills import lint as skill_lint
from cortexd.wiki import lint as wiki_lint
from tests.support.knowledge import page

TARGET = page("# Title\n\n## Set up, step 1\n\n## The `run` flag\n\n![[x.png]]^figure", aliases="[Other Name]")


def test_a_wiki_in_good_order_has_no_findings(wiki):
    wiki.init().write({"concepts/a.md": page("[[b]]"), "entities/b.md": page("[[a]]")}).rebuild_index()

    assert wiki.findings() == []


@pytest.mark.parametrize(
    "text",
    [
        "[[target]] [[TARGET|label]] [[target.md]] [[concepts/target]] [[other name]] ![[x.png|100]]",
        "[[target#Set up, step 1]] [[target#Title#Set up step 1]] [[target#^figure]] [[target#The `run` flag]]",
        "| a | b |\n|---|---|\n| [[target\\|label]] | c |",
        "[t](../concepts/target.md#set-up-step-1) [t](/concepts/target) [t](<../my notes.md>) [t](../my%20notes.md)",
        "## Here\n\n[[#Here]] [up](#here) [[cafe\u0301]] [folder](../concepts/)",
        "[web](https://example.org/a.md) [mail](mailto:a@example.org) [out](../../elsewhere.md) [etc](/etc/hosts)",
        "`[[no]]` ``a ` [[no]]`` \\[[no]] <!-- [[no]]\n\n[[no]] --> %% [[no]] %% [[1]](https://example.org)",
        "```bash\nif [[ -f x ]]; then :; fi\n```\n\n    [[indented]]\n\n- item\n  ~~~\n  [[no]]\n  ~~~",
    ],
)
def test_these_are_not_broken_links(wiki, text):
    others = {"concepts/target.md": TARGET, "raw/assets/x.png": b"\0", "my notes.md": "", "café.md": ""}
    wiki.write({"entities/a.md": page(text)} | others)

    assert wiki.findings("broken-link", "broken-heading", "link-by-title") == []


@pytest.mark.parametrize(
    ("text", "rule", "words"),
    [
        ("[[nothing]]", "broken-link", '"nothing" leads nowhere'),
        ("[[Tar Get]]", "broken-link", "did you mean [[target]]?"),
        ("[[entities/target]]", "broken-link", "did you mean [[target]]?"),
        ("[x](gone.md)", "broken-link", "gone.md"),
        ("![[gone.png]]", "broken-link", "gone.png"),
        ("[[target#Tear down]]", "broken-heading", 'no heading "Tear down"'),
        ("[[other name#^nope]]", "broken-heading", "^nope"),
        ("[[A page]]", "link-by-title", "[[target|A page]]"),
        ("A claim.^[raw/articles/gone.md]", "missing-source", "raw/articles/gone.md"),
    ],
)
def test_these_are_found_on_their_line(wiki, text, rule, words):
    wiki.write({"entities/a.md": f"---\ntitle: A\n---\n\n{text}\n", "concepts/target.md": TARGET, "x.png": b"\0"})

    (finding,) = wiki.findings(rule)

    assert (finding["path"], finding["line"]) == ("entities/a.md", 5)
    assert words in finding["message"]


def test_neither_the_index_nor_a_link_to_itself_keeps_a_page_from_being_an_orphan(wiki):
    wiki.write({"a.md": "[[a]] [[b]]", "b.md": "---\nrelated: ['[[c]]']\n---\n", "c.md": "", "index.md": "[[a]]"})

    assert [one["path"] for one in wiki.findings("orphan")] == ["a.md"]


def test_an_index_may_be_in_shards_or_list_plain_paths(wiki):
    wiki.write(
        {
            "index.md": "- `x/a.md`",
            "indexes/rest.md": "- [[b]]",
            "x/a.md": "",
            "b.md": "",
            "c.md": "",
            "_drafts/d.md": "",
        }
    )

    assert [one["path"] for one in wiki.findings("not-in-index")] == ["c.md"]


@pytest.mark.parametrize(
    ("text", "rule", "words"),
    [
        ("Only prose.", "front-matter", "has no front matter"),
        ("---\ntitle: A\ntype: concept\n---\n", "front-matter", "lacks created, updated, tags, sources"),
        (page(title="Caches: a survey"), "front-matter", "not valid YAML"),
        (page(title="[" * 30_000), "front-matter", "not valid YAML"),
        (page(updated="last week"), "front-matter", "YYYY-MM-DD"),
        (page(tags="[tool, Person, tool/cli, zeppelin]"), "unknown-tag", "does not list zeppelin"),
        (page(days_old=95), "stale", "days ago"),
        (page(contested="true"), "contested", "contested"),
        (page(contradictions="[b]"), "contested", "contradicts b"),
        (page(confidence="low"), "contested", "low confidence"),
        (page("line\n" * 200), "oversized", "208 lines"),
    ],
    ids=lambda value: value[:20],
)
def test_each_kind_of_upkeep_is_found_alone(wiki, text, rule, words):
    wiki.init().write({"concepts/a.md": text}).rebuild_index()

    assert [(one["rule"], words in one["message"]) for one in wiki.findings()] == [(rule, True)]


def test_a_page_with_more_links_than_are_followed_says_so(wiki, monkeypatch):
    for module in ("page", "lint"):
        monkeypatch.setattr(f"cortexd.wiki.{module}.MAX_LINKS", 2)
    wiki.write({"a.md": "[[b]] [[c]] [[d]]", "b.md": "[[a]]"})

    assert [(one["path"], "first 2 links" in one["message"]) for one in wiki.findings("oversized")] == [("a.md", True)]


def test_a_page_just_within_the_limits_passes(wiki):
    wiki.init().write(
        {"a.md": page("line\n" * 190, days_old=88, contested="false", contradictions="[]")}
    ).rebuild_index()

    assert wiki.findings() == []


@pytest.mark.parametrize(
    "taxonomy",
    ["- Models: vision, fine-tuning", "### Models\n- `vision` - seeing\n- `fine-tuning`", "| #vision | #fine-tuning |"],
)
def test_a_taxonomy_is_read_in_any_layout(wiki, taxonomy):
    schema = f"# Schema\n\n## Tags\n\n{taxonomy}\n\n## Style\n\nNo audio."
    wiki.write({"SCHEMA.md": schema, "a.md": page(tags="\n  - vision\n  - fine-tuning\n  - audio")})

    assert [one["message"] for one in wiki.findings()] == ["SCHEMA.md does not list audio"]


def test_a_vault_with_no_schema_is_not_held_to_one(wiki):
    wiki.write({"a.md": "[[b]]", "b.md": "---\ntags: [anything]\n---\n[[a]]"})

    assert wiki.findings() == []


@pytest.mark.parametrize("hashed", ["\nBody.\n", "Body.\n", "Body.", "\n\nBody.\n", "Body.\r\n"])
def test_a_hash_that_another_writer_took_is_understood(wiki, hashed):
    wiki.write(
        {"raw/a.md": f"---\nsha256: {hashlib.sha256(hashed.encode()).hexdigest()}\n---\n\nBody.\n", "raw/b.md": "B"}
    )

    reply = wiki.ask("lint")

    assert (reply["findings"], reply["sources"], reply["unhashed_sources"]) == ([], 2, 1)


def test_odd_files_are_reported_and_hold_nothing_up(wiki):
    wiki.write({"binary.md": bytes(range(256)), "old.md": "café walrus".encode("utf-16"), os.fsdecode(b"\xff.md"): "x"})
    os.mkfifo(wiki.root / "pipe.md")
    (wiki.root / "loop").symlink_to(wiki.root)

    assert [one["path"] for one in wiki.findings("unreadable")] == ["binary.md", "loop", "pipe.md"]
    assert wiki.found("walrus") == ["old.md"]


@pytest.mark.parametrize(("name", "rules"), [("wiki", wiki_lint.RULES), ("skills", skill_lint.RULES)])
def test_the_manual_lists_every_rule_with_its_level(name, rules):
    manual = (Path(__file__).parents[2] / f"docs/{name}.md").read_text()

    assert re.findall(r"^\| `([\w-]+)` \| (error|warning) \|", manual, re.MULTILINE) == [
        (one.id, one.level) for one in rules
    ]


def test_formulas_hold_no_links_and_prices_are_not_formulas(wiki):
    wiki.write({"a.md": "$f[x](y)$ and $[[n]]$\n\n$$\nA = [[1]]\n$$\n\nFrom $5 at [[shop]] to $6."})

    assert [one["message"] for one in wiki.findings("broken-link")] == ['"shop" leads nowhere']


def test_a_page_that_is_linked_in_a_rarer_way_is_no_orphan(wiki):
    links = "[[b|the [first] one]], [![icon](https://a.example/i.png)](c.md), [it][d]\n\n[d]: d.md\n[2024]: 发布了"
    wiki.write({"a.md": links, "b.md": "[[a]]", "c.md": "", "d.md": ""})

    assert wiki.findings() == []
