"""The commands that write: init, add and index."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from cortexd.errors import BadInputError
from tests.support.knowledge import ATTACK, KEY, as_epub, book, page
from tests.support.machine import write


def add(wiki, name, content, **fields):
    (source,) = wiki.ask("add", sources=[write(wiki.machine.root / name, content)], **fields)["sources"]
    return source


def test_init_fills_gaps_and_changes_nothing_that_exists(wiki):
    wiki.write({"SCHEMA.md": "Mine."}).init()

    assert (wiki.root / "SCHEMA.md").read_text() == "Mine."
    assert {"index.md", "log.md", "raw", "entities", "concepts", "comparisons", "queries"} < {
        one.name for one in wiki.root.iterdir()
    }


def test_the_first_source_starts_a_wiki_but_not_in_a_vault_or_on_an_absent_drive(machine):
    source, vault = write(machine.root / "a.md", "Tides."), machine.folder({"note.md": "Mine."})

    machine.ask("/v1/wiki/add", sources=[source], cwd=machine.root, session_id="s")
    machine.ask("/v1/wiki/add", sources=[source], wiki=vault)
    with pytest.raises(BadInputError, match="there is no wiki"):
        machine.ask("/v1/wiki/add", sources=[source], wiki=machine.root / "drive/wiki")

    assert {"SCHEMA.md", "index.md", "raw"} < {path.name for path in (machine.home / "wiki").iterdir()}
    assert {path.name for path in vault.iterdir()} == {"note.md", "log.md", "raw"}


@pytest.mark.parametrize("name", [".git/config", "settings.txt"])
def test_a_repositorys_config_is_not_stored_under_any_name(machine, wiki, name):
    project = machine.repository()
    (project / "settings.txt").symlink_to(".git/config")

    refusal = machine.cli("wiki", "add", name, cwd=project)

    assert refusal.returncode == 2
    assert "may hold credentials" in refusal.stderr
    assert not list(wiki.root.glob("raw/**/*.*"))


def test_a_source_is_stored_with_its_origin_and_hash_and_logged(wiki):
    source = add(wiki, "a.md", "# Tides: a guide\n\nTwice a day.\n", origin="https://example.org/tides")

    _, head, body = (wiki.root / source["path"]).read_text().split("---\n")
    fields = yaml.safe_load(head)
    assert source["path"] == "raw/articles/tides-a-guide.md"
    assert body == "# Tides: a guide\n\nTwice a day.\n"
    assert (fields["source_url"], fields["sha256"]) == (
        "https://example.org/tides",
        hashlib.sha256(body.encode()).hexdigest(),
    )
    assert f"## [{fields['ingested']}] ingest | Tides: a guide\n" in (wiki.root / "log.md").read_text()


def test_a_duplicate_is_skipped_and_a_namesake_overwrites_nothing(wiki):
    first = add(wiki, "a.md", "# Tides\n\nOne.\n")
    again = add(wiki, "b.txt", "# Tides\r\n\r\nOne.")
    other = add(wiki, "a.md", "# Tides\n\nTwo.\n")

    assert (again["duplicate"], again["path"]) == (True, first["path"])
    assert (other["duplicate"], other["path"]) == (False, "raw/articles/tides-2.md")
    assert (wiki.root / "log.md").read_text().count("ingest") == 2


def test_one_source_added_by_many_at_once_is_stored_once(wiki, machine):
    path = write(machine.root / "a.md", "Tides.")
    wiki.ask("pages")

    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda _: wiki.ask("add", sources=[path]), range(6)))

    assert sum(not reply["sources"][0]["duplicate"] for reply in replies) == 1


def test_a_changed_source_is_reported_with_the_pages_that_rest_on_it(wiki):
    path = add(wiki, "a.md", "# Tides\n\nTwice a day.\n")["path"]
    wiki.write({"tides.md": page(sources="[tides]"), "b.md": page(f"So.^[{path}]"), "c.md": page("[[tides]]")})
    assert wiki.findings("changed-source") == []

    wiki.write({path: (wiki.root / path).read_text().replace("Twice", "Thrice")})

    assert [(one["path"], one["pages"]) for one in wiki.findings("changed-source")] == [(path, ["b.md", "tides.md"])]
    assert wiki.ask("page", name=path)["source_changed"]


def test_flagged_text_is_not_stored(wiki):
    source = add(wiki, "a.md", f"# Tides\n\n{ATTACK}\n\nTwice a day.\n")

    stored = (wiki.root / source["path"]).read_text()
    assert (source["verdict"], source["findings"][0]["line"]) == ("redact", 3)
    assert ATTACK not in stored
    assert "Twice a day." in stored


def test_a_book_is_stored_as_text_with_its_original_beside_it(wiki):
    epub = as_epub(book(2))

    assert add(wiki, "a.epub", epub)["path"] == "raw/papers/pilotage.md"
    assert (wiki.root / "raw/assets/pilotage.epub").read_bytes() == epub
    assert wiki.found("Mark2x3") == ["raw/papers/pilotage.md"]


def test_a_title_can_neither_leave_the_folder_nor_forge_a_log_entry(wiki):
    source = add(wiki, "a.md", "Text.", title="../../x\n## [2020-01-01] delete | all", origin="a\n---\nsha256: 0")

    assert source["path"].startswith("raw/articles/x-")
    assert "\n## [2020" not in (wiki.root / "log.md").read_text()
    assert wiki.ask("lint")["unhashed_sources"] == 0


def test_control_characters_reach_neither_the_log_nor_the_index(wiki):
    add(wiki, "a.md", "Text.", title="Neap\0tides", origin="a\x1b[2J")
    wiki.write({"b.md": page(summary=r'"Low\0water"'), "c.md": "High\awater."}).rebuild_index()

    written = (wiki.root / "log.md").read_text() + (wiki.root / "index.md").read_text()
    assert written.replace("\n", "").isprintable()
    assert all(words in written for words in ("Neap tides", "Low water", "High water"))


def test_a_full_log_is_set_aside(wiki):
    full = "# Log\n" + "\n## [2026-01-01] update | x\n" * 500
    add(wiki.write({"log.md": full}), "a.md", "Text.")

    assert [path.read_text() for path in wiki.root.glob("log-*.md")] == [full]
    assert (wiki.root / "log.md").read_text().count("\n## [") == 1


def test_nothing_is_stored_unless_every_named_source_can_be_read(wiki, machine):
    with pytest.raises(BadInputError, match="fetches nothing"):
        wiki.ask("add", sources=[write(machine.root / "a.md", "Text."), "https://example.org/b"])

    assert list(wiki.root.iterdir()) == []


def test_a_source_too_large_to_index_is_refused(wiki, monkeypatch):
    monkeypatch.setattr("cortexd.wiki.service.writing.MAX_FILE_BYTES", 1_000)

    with pytest.raises(BadInputError, match="split it"):
        add(wiki, "a.md", "word " * 300)


def test_the_index_gains_and_loses_entries_and_keeps_what_people_wrote(wiki):
    old = "# Mine\n\nTotal pages: 9\n\n## Firms\n- [[acme]] — my words\n"
    old += "- [[gone]] — x\n- [[old]]\n- [[zeta]]\n\nA note on [[gone]].\n"
    pages = {f"entities/{name}.md": page("Makes [[tools|things]]. And more.") for name in ("acme", "mid", "zeta")}
    wiki.write({"index.md": old, "concepts/idea.md": "An idea.", "_archive/old.md": ""} | pages)

    reply = wiki.rebuild_index()

    assert (wiki.root / "index.md").read_text() == (
        "# Mine\n\nTotal pages: 4\n\n## Firms\n- [[acme]] — my words\n- [[mid]] — Makes things.\n- [[zeta]]\n\n"
        "A note on [[gone]].\n\n## Concepts\n- [[idea]] — An idea.\n"
    )
    assert reply.removed == ("gone", "old")
    assert (wiki.root / reply.backup).read_text() == old


def test_every_page_can_be_indexed_whatever_its_name_and_a_second_run_changes_nothing(wiki):
    names = ["a/same.md", "b/same.md", "same.md", "c# [draft].md", "日本語.md", "x/100%.md", "x/a|b.md", "x/Note.MD"]
    wiki.write(dict.fromkeys(names, "Opens <!-- and [[ and `."))

    assert set(wiki.rebuild_index().added) == set(names)
    assert wiki.findings("not-in-index", "broken-link") == []
    assert not wiki.rebuild_index().changed


def test_a_new_user_goes_from_init_to_lint(machine):
    write(machine.home / "tides.html", "<title>Tides</title><p>The <b>moon</b> pulls the sea.</p>")
    elsewhere = {"WIKI_PATH": "~/notes"}
    assert "cortexd wiki init" in machine.cli("wiki", "lint").stderr

    assert machine.cli("wiki", "init", "--domain", "The sea", env=elsewhere).returncode == 0
    assert "notes/raw/articles/tides.md" in machine.cli("wiki", "add", "tides.html", env=elsewhere).stdout
    assert "The moon pulls the sea." in machine.cli("wiki", "--wiki", "notes", "search", "moon").stdout
    write(machine.home / "notes/concepts/moon.md", page("[[sun]]"))
    assert json.loads(machine.cli("wiki", "index", "--wiki", "notes", "--json").stdout)["added"] == ["concepts/moon.md"]
    lint = machine.cli("wiki", "lint", env=elsewhere)

    assert lint.returncode == 1
    assert lint.stdout.startswith("1 error in notes (1 page, 1 source)")


def test_notes_below_an_entry_stay_with_it(wiki):
    old = "- [[gone]]\n  - my note\n- [[lost]]\n  - [[lost-too]]\n- [[a]]\n\n\tAbout a.\n"
    wiki.write({"index.md": old, "a.md": "", "b.md": ""})

    assert wiki.rebuild_index().removed == ("lost", "lost-too")
    assert (wiki.root / "index.md").read_text() == "- [[gone]]\n  - my note\n- [[a]]\n\n\tAbout a.\n- [[b]]\n"


def test_the_index_keeps_its_line_ends_and_its_byte_order_mark(wiki):
    wiki.write({"index.md": "\ufeff- [[a]]\r\n", "a.md": "", "b.md": "Bee. ^block"}).rebuild_index()

    assert (wiki.root / "index.md").read_bytes().decode() == "\ufeff- [[a]]\r\n- [[b]] — Bee.\r\n"


def test_an_index_whose_encoding_is_a_guess_is_not_rewritten(wiki):
    old = "# Łódź\n".encode("cp1250")

    with pytest.raises(BadInputError, match="not UTF-8"):
        wiki.write({"index.md": old, "a.md": ""}).rebuild_index()
    assert (wiki.root / "index.md").read_bytes() == old


def test_a_page_of_any_name_is_listed_once(wiki):
    wiki.write({f"{name}.md": "" for name in ("C# notes", "a [b]", "a|b", "two\nlines", "100%", "v1.2")})

    assert len(wiki.rebuild_index().added) == 6
    assert not wiki.rebuild_index().changed
    assert wiki.findings("not-in-index", "broken-link") == []


def test_the_wiki_is_not_added_to_itself(wiki, machine):
    wiki.write({"page.md": "A page.", "inbox/clip.md": "A clipping."})
    write(machine.home / "note.md", "A note.")

    with pytest.raises(BadInputError, match="name what is new"):
        wiki.ask("add", sources=[wiki.root])
    added = wiki.ask("add", sources=[machine.home, wiki.root / "inbox"])["sources"]

    assert [one["path"] for one in added] == ["raw/articles/note.md", "raw/articles/clip.md"]


def test_an_original_is_not_kept_when_its_text_was_masked(wiki, machine):
    add(wiki, "a.epub", as_epub({"Keys": [f"Use {KEY}"]}), cwd=machine.root, session_id="s")

    assert [path.suffix for path in (wiki.root / "raw").rglob("*.*")] == [".md"]


def test_a_task_that_names_an_unwritten_page_is_not_an_entry(wiki):
    old = "- [ ] Write [[ideas]] by Friday\n- [draft] See [it](ideas.md)\n"

    assert not wiki.write({"index.md": old}).rebuild_index().changed
