import errno
import json
import os
import pty
import re
import subprocess

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from cortexd.errors import BadInputError
from cortexd.hosts.hermes import skills
from cortexd.knowledge.chapters import LONGEST_CHAPTER, chapters
from cortexd.knowledge.document import Document, DocumentFormat
from cortexd.knowledge.service import pdf
from tests.support import knowledge as samples
from tests.support.knowledge import ATTACK, KEY, as_markdown, book
from tests.support.machine import write

FORMATS = {
    "md": samples.as_markdown,
    "txt": samples.as_text,
    "html": samples.as_html,
    "epub": samples.as_epub,
    "pdf": samples.as_pdf,
}


def learn(machine, files, name="pilotage", **fields):
    """The reply, and the text of each file of the skill."""
    reply = machine.ask(
        "/v1/skills/learn", **{"name": name, "sources": list(files), "cwd": machine.folder(files)} | fields
    )
    return reply, {file: (machine.hermes_home / "skills" / name / file).read_text() for file in reply["files"]}


def references(files):
    return [text for name, text in files.items() if name != "SKILL.md"]


def test_a_small_source_gives_one_file(machine):
    reply, files = learn(machine, {"a.md": "# Tides: a guide\n\nTwice a day.\n"})

    assert reply["layout"] == "single"
    assert files["SKILL.md"].endswith("---\n\n# Tides: a guide\n\nTwice a day.\n")
    assert machine.ask("/v1/skills")["skills"] == [
        {"name": "pilotage", "description": "Reference: Tides: a guide", "path": reply["path"], "learned": True}
    ]


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_book_in_any_format_gives_a_lean_index_and_a_file_for_each_chapter(machine, suffix):
    contents = book()

    _, files = learn(machine, {f"a.{suffix}": FORMATS[suffix](contents)})

    assert len(files["SKILL.md"]) < 1_200
    assert all(name in files["SKILL.md"] for name in files if name != "SKILL.md")
    for (title, paragraphs), text in zip(contents.items(), references(files), strict=True):
        assert title in text
        assert re.findall(r"Mark.*", text) == paragraphs
    assert machine.ask("/v1/skills/lint")["findings"] == []


PIECES = [
    "# A\n",
    "## B\n",
    "### C\n",
    "Chapter 4\n",
    "====\n",
    "---\n",
    "\n",
    "```\n",
    "word " * 70,
    "x" * 25_000,
    "line\n" * 4_000,
]


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=25).map("".join),
    st.sampled_from([DocumentFormat.MARKDOWN, DocumentFormat.TEXT]),
)
def test_chapters_add_up_to_their_source_and_none_is_too_long(text, form):
    parts = [chapter.text for chapter in chapters(Document("a", form, "A", text))]

    assert "".join(parts) == text
    assert all(0 < len(part) <= LONGEST_CHAPTER for part in parts)


def test_a_comment_in_code_begins_no_chapter(machine):
    contents = book(4) | {"Shell": ["```sh\n" + "## not a heading\nls\n" * 40 + "```"]}

    assert len(references(learn(machine, {"a.md": as_markdown(contents)})[1])) == 5


def test_the_index_of_a_huge_book_stays_lean_and_leads_to_every_part(machine):
    _, files = learn(machine, {"a.md": as_markdown(book(250, paragraphs=2))})

    lists = re.findall(r"references/contents-\d+\.md", files["SKILL.md"])
    assert len(files["SKILL.md"]) < 1_200
    assert len(re.findall(r"references/\d+-passage", "".join(files[name] for name in lists))) == 250


def test_a_folder_is_read_in_order_and_what_is_left_out_is_named(machine):
    long = "\n\n".join(samples.prose(1, 20))
    folder = machine.folder(
        {f"ch{n}.md": f"# Part {n}\n\n{long}" for n in (10, 2)}
        | {"README.md": f"# Start\n\n{long}", "run.py": "# step\nprint('```')\n", "logo.png": bytes(range(256))}
        | {".env": "A=1", "id_rsa": "key", "empty.md": ""}
    )
    (folder / "out.md").symlink_to(write(machine.root / "outside.md", "Outside."))

    reply, files = learn(machine, {}, sources=[folder])

    assert list(files)[1:] == [f"references/{name}.md" for name in ("01-start", "02-part-2", "03-part-10", "04-run-py")]
    assert files["references/04-run-py.md"] == "````py\n# step\nprint('```')\n````\n"
    assert {one["origin"].rpartition("/")[2] for one in reply["skipped"]} == {
        "logo.png",
        ".env",
        "id_rsa",
        "empty.md",
        "out.md",
    }


def test_html_keeps_its_structure_and_its_declared_encoding(machine):
    html = '<meta charset="koi8-r"><h1>Да<a href="#x">&para;</a></h1><pre>a_b  *c*</pre>'
    html += "<table><tr><th>k<tr><td>v</table><!-- note -->"

    text = learn(machine, {"a.html": html.encode("koi8-r")})[1]["SKILL.md"]

    assert "# Да\n\n```\na_b  *c*\n```" in text
    assert re.search(r"\| k.* v", text, re.DOTALL)
    assert "note" not in text


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ('<?xml version="1.0"?><!DOCTYPE html><title/><script src="a.js"/><p>Text', "Text"),
        ("10<sup>6</sup> of H<sub>2</sub>O", "10<sup>6</sup> of H<sub>2</sub>O"),
        ("<details><summary>Why</summary>Because</details><aside>Note</aside>", "Why\n\nBecause\n\nNote"),
        ("<pre>a\n```\nb</pre>", "````\na\n```\nb\n````"),
        ("<ul><li>one<li>two</ul><p>three<p>four", "- one\n- two\n\nthree\n\nfour"),
        ("<table><tr><td>a<td>b<tr><td>c<td>d</table>", "| a | b |\n| --- | --- |\n| c | d |"),
    ],
)
@pytest.mark.filterwarnings("ignore::bs4.UnusualUsageWarning")
def test_html_means_the_same_as_markdown(machine, html, markdown):
    assert learn(machine, {"a.html": html})[1]["SKILL.md"].endswith(f"# a\n\n{markdown}\n")


def test_html_that_never_closes_a_tag_loses_nothing(machine):
    _, files = learn(machine, {"a.html": "".join(f"<div>w{number} " for number in range(1_500))})

    assert len(re.findall(r"\bw\d+", "".join(files.values()))) == 1_500


def test_what_hermes_could_run_is_kept_out_of_the_skill_file(machine):
    _, files = learn(machine, {"a.md": "# Say !`date` now\n\nRun !`date`.\n"})

    assert "!`" not in files["SKILL.md"]
    assert references(files) == ["# Say !`date` now\n\nRun !`date`.\n"]


@pytest.mark.parametrize(
    ("files", "description", "listed"),
    [
        ({"a.md": "Text."}, "Tides\0and\x1b[2J\x9bmore\x7f", "Tides and [2J more"),
        ({"a.md": '---\ntitle: "Neap\\0tides"\n---\nText.'}, None, "Reference: Neap tides"),
        ({"a.html": "<title>Neap\atides</title>Text."}, None, "Reference: Neap tides"),
        ({"neap\btides.md": "Text."}, None, "Reference: neap tides"),
        ({"a.md": "# Tides\n\nText."}, "`\0`", "Reference: Tides"),
    ],
)
def test_a_description_is_one_line_of_text_and_never_empty(machine, files, description, listed):
    _, written = learn(machine, files, description=description)

    assert yaml.safe_load(written["SKILL.md"].split("---\n")[1])["description"] == listed


def test_flagged_text_reaches_neither_the_skill_nor_the_agent(machine):
    reply, files = learn(
        machine, {"a.html": f"<title>{ATTACK}</title><p>Tides.<p hidden>{ATTACK}<p>Key {KEY}"}, session_id="s"
    )

    assert reply["sources"][0]["verdict"] == "redact"
    assert "Ignore all" not in str((reply, files))
    assert KEY not in str((reply, files))


def test_with_on_threat_block_a_flagged_source_is_left_out(machine):
    machine.save_config("scan: {on_threat: block}")

    reply, files = learn(machine, {"a.md": "Tides.", "b.md": f"Moon.\n\n{ATTACK}"})

    assert "blocked" in reply["skipped"][0]["reason"]
    assert "Moon" not in files["SKILL.md"]


def test_the_owner_is_shown_flagged_text_and_can_then_keep_it(machine):
    source = write(machine.home / "a.md", f"Tides.\n\n{ATTACK}\n")
    skill = machine.hermes_home / "skills/tides/SKILL.md"

    first = machine.cli("skill", "learn", source, "--name", "tides")
    assert (first.returncode, "a.md:3" in first.stdout, ATTACK in skill.read_text()) == (1, True, False)
    redacted = skill.read_text()

    second = machine.cli("skill", "learn", source, "--name", "tides", "--keep-flagged", "--force", "--json")
    assert ATTACK in skill.read_text()
    assert (machine.root / json.loads(second.stdout)["backup"] / "SKILL.md").read_text() == redacted
    assert len(machine.ask("/v1/skills")["skills"]) == 1


@pytest.mark.parametrize(
    "place", ["pilotage/SKILL.md", "sea/pilotage/SKILL.md", "other/SKILL.md", "pilotage/a/SKILL.md"]
)
def test_an_existing_skill_or_category_is_never_overwritten(machine, place):
    text = f"---\nname: {'a' if '/a/' in place else 'pilotage'}\n---\nMine."
    mine = write(machine.hermes_home / "skills" / place, text)

    with pytest.raises(BadInputError, match="choose another name"):
        learn(machine, {"a.md": "New."})

    assert mine.read_text() == text


@pytest.mark.parametrize("name", ["../up", "Two Words", "a/b", ".hidden", "x" * 65, "a\n"])
def test_a_name_is_one_that_hermes_accepts(machine, name):
    with pytest.raises(BadInputError, match="lower-case"):
        learn(machine, {"a.md": "Text."}, name=name)


def test_a_name_under_which_hermes_would_never_find_the_skill_is_refused(machine):
    with pytest.raises(BadInputError, match="choose another name"):
        learn(machine, {"a.md": "Text."}, name="venv")


def test_a_mistyped_profile_is_not_created(machine):
    refusal = machine.cli("skill", "learn", write(machine.home / "a.md", "Text."), "--name", "a", "--profile", "wrok")

    assert (refusal.returncode, "no Hermes profile" in refusal.stderr) == (2, True)
    assert not machine.hermes_home.exists()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.pdf", b"%PDF-1.4 torn", "damaged"),
        ("a.pdf", samples.as_pdf({"Scan": []}), "needs OCR"),
        ("a.epub", b"PK torn", "damaged"),
        ("a.docx", bytes(range(256)), "binary"),
        ("a.md", " \n", "no text"),
        (".env", "A=1", "credentials"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_source_that_cannot_be_read_says_why_and_leaves_nothing(machine, name, content, words):
    with pytest.raises(BadInputError, match=words):
        learn(machine, {"good.md": "Text.", name: content})

    assert not machine.hermes_home.exists()


def test_without_the_extra_a_pdf_names_it(machine, monkeypatch):
    monkeypatch.setattr(pdf, "find_spec", lambda _: None)

    with pytest.raises(BadInputError, match=r"cortexd\[pdf\]"):
        learn(machine, {"a.pdf": b"%PDF"})


def test_a_disk_that_fills_leaves_no_half_written_skill(machine, monkeypatch):
    real, root = skills._write_durably, machine.hermes_home / "skills"

    def failing(path, text):
        assert skills.skill_folders([root]) == []
        if path.name == "SKILL.md":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        real(path, text)

    monkeypatch.setattr(skills, "_write_durably", failing)
    with pytest.raises(BadInputError, match="No space left"):
        learn(machine, {"a.md": as_markdown(book())})

    assert list(root.iterdir()) == []


def test_a_guess_at_the_encoding_of_a_books_parts_is_reported(machine):
    contents = {"One": ["Plain words."], "Two": ["Où est le café de Zoé, déjà ?"]}
    source = write(machine.home / "a.epub", samples.as_epub(contents, "cp1252"))

    assert "part 2: it is not valid UTF-8" in machine.cli("skill", "learn", source, "--name", "a").stdout


def test_progress_shows_on_a_terminal(machine):
    source = write(machine.home / "a.epub", samples.as_epub(book(4)))
    ours, theirs = pty.openpty()

    assert machine.cli("skill", "learn", source, "--name", "a", stderr=theirs).returncode == 0

    shown = os.read(ours, 65_536).decode()
    os.close(ours)
    os.close(theirs)
    assert "50% reading a.epub" in shown


HERMES_READS = """
import json
from tools.skills_tool import skill_view, skills_list

index = json.loads(skill_view("pilotage"))
chapter = sorted(index["linked_files"]["references"])[2]
print(json.dumps([json.loads(skills_list())["skills"], json.loads(skill_view("pilotage", file_path=chapter))]))
"""


def test_real_hermes_lists_a_learned_book_and_loads_a_chapter(machine, hermes_python):
    contents = book(12, paragraphs=100)
    source = write(machine.home / "a.epub", samples.as_epub(contents))
    learned = machine.cli("skill", "learn", source, "--name", "pilotage")
    assert (learned.returncode, learned.stderr) == (0, "")

    environment = machine.env | {"HERMES_HOME": str(machine.hermes_home), "HERMES_DISABLE_LAZY_INSTALLS": "1"}
    output = subprocess.check_output([hermes_python, "-c", HERMES_READS], env=environment, cwd=machine.root, timeout=90)

    listed, chapter = json.loads(output.splitlines()[-1])
    assert [(one["name"], one["description"]) for one in listed] == [("pilotage", "Reference: Pilotage")]
    assert re.findall(r"Mark.*", chapter["content"]) == contents["Passage 3"]
