import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cortexd.errors import BadInputError
from tests.support.knowledge import ATTACK, KEY, page
from tests.support.machine import write


def test_a_title_outranks_a_mention_and_a_page_outranks_its_source(wiki):
    text = "Eviction frees room in a cache."
    others = {f"other-{number}.md": page("Nothing of the kind.") for number in range(8)}
    wiki.write({"a.md": page(text), "b.md": page("Rules.", title="Eviction"), "raw/a.md": text} | others)

    assert wiki.found("eviction") == ["b.md", "a.md", "raw/a.md"]


def test_a_hit_gives_the_line_that_matches_best(wiki):
    wiki.write({"a.md": "---\ntitle: Caches\n---\nA queue.\n\nThe queue is **drained** nightly.\n"})

    (hit,) = wiki.ask("search", query="draining the queue")["hits"]

    assert (hit["title"], hit["line"], hit["excerpt"]) == ("Caches", 6, "The queue is drained nightly.")


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("我们用缓存来减少数据库的压力", "缓存"),
        ("我们用缓存来减少数据库的压力", "数据库"),
        ("我们用缓存来减少数据库的压力", "力"),
        ("我们用Redis缓存", "redis 缓存"),
        ("東京都のサーバーを再起動した", "サーバー"),
        ("東京都のｻｰﾊﾞｰ", "サーバー"),
        ("데이터베이스를 백업했다", "백업"),
        ("ระบบฐานข้อมูลใหม่", "ข้อมูล"),
        ("यह किताब अच्छी है", "किताब"),
        ("Le café est fermé", "CAFE"),
        ("Сервер перезапущен", "сервер"),
        ("We moved to node.js 22", "node.js"),
    ],
)
def test_words_are_found_in_any_script(wiki, text, query):
    wiki.write({"a.md": text, "b.md": "数量 据说 库房 サー 백 other"})

    reply = wiki.ask("search", query=query)

    assert [(hit["path"], hit["excerpt"]) for hit in reply["hits"]] == [("a.md", text)]
    assert not reply["partial"]


def test_when_no_file_has_every_word_the_nearest_come_marked(wiki):
    wiki.write({"a.md": "如何配置缓存", "b.md": "Kubernetes runs pods.", "c.md": "the of and"})

    assert wiki.found("缓存应该怎样配置") == ["a.md"]
    assert wiki.found("what is the kuber zebra") == ["b.md"]
    assert wiki.ask("search", query="pods zebra")["partial"]


def test_quotes_make_a_phrase(wiki):
    wiki.write({"a.md": "blue green deploy", "b.md": "green and blue"})

    assert wiki.found('"blue green"') == ["a.md"]


def test_no_query_is_read_as_syntax(wiki):
    wiki.write({"a.md": "near and not"})

    @settings(max_examples=100)
    @given(st.lists(st.sampled_from([*"\"*^:(){}-+ \0'猫", "NEAR", "AND", "body:", "x"]), min_size=1).map("".join))
    def answers(query):
        assert set(wiki.found(query)) <= {"a.md"}

    answers()
    assert wiki.found("NEAR( NOT") == ["a.md"]


def test_the_index_the_log_and_the_archive_are_not_results(wiki):
    wiki.write(dict.fromkeys(["index.md", "log.md", "SCHEMA.md", "_archive/a.md", ".obsidian/a.md", "a.md"], "walrus"))

    assert wiki.found("walrus") == ["a.md"]


def test_a_page_comes_with_its_links_and_backlinks(wiki):
    wiki.write(
        {
            "concepts/cache.md": page("See [[queue]] and [[nothing]].", aliases="[memo]"),
            "concepts/queue.md": page("A [[Memo|cache]].", title="Queue"),
            "other/cache.md": "Its namesake.",
            "other/user.md": "The [[cache]] beside me.",
            "index.md": "- [[concepts/cache]]",
        }
    )

    reply = wiki.ask("page", name="memo")

    assert reply["links"] == [{"target": "queue", "path": "concepts/queue.md"}, {"target": "nothing", "path": None}]
    assert reply["backlinks"] == [{"path": "concepts/queue.md", "kind": "page", "title": "Queue"}]


def test_the_graph_joins_pages_to_pages_and_to_their_sources(wiki):
    wiki.write({"a.md": page("[[b]] [[b]] [[a]]", sources="[raw/s.md]"), "b.md": "B", "raw/s.md": "[[a]]"})

    graph = wiki.ask("graph")

    paths = [node["path"] for node in graph["nodes"]]
    assert {(paths[one], paths[other]) for one, other in graph["edges"]} == {("a.md", "b.md"), ("a.md", "raw/s.md")}
    assert [entry["path"] for entry in wiki.ask("pages")["pages"]] == paths


def test_a_heading_gives_one_section(wiki):
    wiki.write({"a.md": "# A\n\n## Set up\n\nOne.\n\n### Linux\n\nTwo.\n\n## Use\n", "c#.md": "Sharp."})

    assert wiki.ask("page", name="[[a#set-up]]")["text"] == "## Set up\n\nOne.\n\n### Linux\n\nTwo.\n\n"
    assert wiki.ask("page", name="c#")["text"] == "Sharp."


@pytest.mark.parametrize("route", ["search", "pages", "graph", "lint"])
def test_without_a_wiki_the_lists_are_empty_and_nothing_is_created(machine, route):
    reply = machine.ask(f"/v1/wiki/{route}", **({"query": "x"} if route == "search" else {}))

    assert reply["exists"] is False
    assert not (machine.home / "wiki").exists()
    assert not (machine.state / "wiki").exists()


def test_the_wiki_is_where_hermes_was_told_it_is(machine):
    write(machine.home / "notes/a.md", "walrus")
    write(machine.hermes_home / ".env", "WIKI_PATH=~/notes\n")

    assert machine.ask("/v1/wiki/search", query="walrus")["hits"][0]["path"] == "a.md"


def test_the_agent_gets_no_flagged_text_and_no_secret(wiki):
    wiki.write(
        {"a.md": page(f"Walrus facts.\n\nWalrus tusk: {ATTACK}\n\nWalrus tusk key {KEY}"), f"{ATTACK}.md": "[[a]]"}
    )

    replies = [wiki.ask("search", query="walrus tusk", session_id="s"), wiki.ask("page", name="a", session_id="s")]

    assert "Walrus facts." in replies[1]["text"]
    assert replies[0]["hits"]
    assert "Ignore all" not in str(replies)
    assert KEY not in str(replies)
    assert wiki.found(KEY[3:12], session_id="s") == []
    assert ATTACK in wiki.ask("page", name="a")["text"]


def test_the_resolver_gets_scanned_pages_with_their_doubts(wiki, machine):
    wiki.write({"a.md": page(f"Walrus facts.\n\n{ATTACK}", contested="true"), "secrets.md": "walrus"})

    (candidate,) = machine.ask("/v1/resolve", question="what about the walrus?", wiki=wiki.root)["candidates"]

    assert "Walrus facts." in candidate["text"]
    assert ATTACK not in candidate["text"]
    assert "contested" in candidate["warning"]


def test_a_search_with_no_word_in_common_goes_by_meaning(wiki):
    wiki.write({"a.md": page("The computer is in the cellar."), "b.md": page("Walrus facts.")})

    assert wiki.found("电脑") == ["a.md"]


@pytest.mark.parametrize("name", ["../outside", "link", "linked/outside", "secrets", ".hidden", "/etc/hostname"])
def test_the_agent_sees_nothing_but_the_wikis_own_pages(wiki, machine, name):
    outside = write(machine.home / "outside.md", "walrus")
    wiki.write({"secrets.md": "walrus", ".hidden.md": "walrus"})
    (wiki.root / "link.md").symlink_to(outside)
    (wiki.root / "linked").symlink_to(machine.home)

    assert wiki.found("walrus", session_id="s") == []
    with pytest.raises(BadInputError):
        wiki.ask("page", name=name, session_id="s")


def test_a_sandboxed_agent_has_no_wiki(wiki, machine):
    wiki.write({"a.md": "walrus"})
    write(machine.hermes_home / "config.yaml", "terminal: {backend: docker}")

    assert wiki.found("walrus") == ["a.md"]
    for route, fields in {"search": {"query": "a"}, "page": {"name": "a"}, "add": {"sources": ["a"]}}.items():
        with pytest.raises(BadInputError, match="sandboxed"):
            wiki.ask(route, session_id="s", **fields)


@pytest.mark.parametrize("unit", ["A line of a long source.\n", "unbroken "])
def test_the_agent_reads_a_long_source_in_parts_that_add_up(wiki, unit):
    text = unit * 10_000
    wiki.write({"raw/long.md": text})

    parts = [wiki.ask("page", name="raw/long.md", session_id="s")]
    while parts[-1]["next"]:
        parts.append(wiki.ask("page", name=parts[-1]["next"], session_id="s"))

    assert max(len(part["text"]) for part in parts) <= 40_000
    assert "".join(part["text"] for part in parts) == text
