import json

from tests.support.knowledge import ATTACK, KEY, as_epub, book
from tests.support.machine import write
from tests.support.provider import ToolCall


def cortex(action, **arguments):
    return ToolCall("cortex", {"action": action, **arguments})


def test_the_agent_adds_searches_views_and_learns_within_its_project(machine, daemon, hermes):
    notes = f"# Tides\n\n## Springs\n\nSpring tides follow the full moon.\n\n## Other\n\n{ATTACK}\n\nUse {KEY}\n"
    chapters = book()
    project = machine.repository({"notes.md": notes, "pilotage.epub": as_epub(chapters)})
    outside = write(machine.root / "diary.md", "Nobody else may read this.")
    hermes.configure(project).install_plugin().start()

    def results(text, *calls):
        request = hermes.say(text, *calls, "Done.").request
        for withheld in (ATTACK, KEY, "Nobody else"):
            assert withheld not in json.dumps(request.body)
        return [json.loads(result) for result in request.tool_results[-len(calls) :]]

    guide, added, refused, found, section = results(
        "Put my notes on tides in the wiki.",
        ToolCall("skill_view", {"name": "cortexd:knowledge"}),
        cortex("add", sources=["notes.md"]),
        cortex("add", sources=[str(outside)]),
        cortex("search", query="full moon"),
        cortex("view", name="tides#Springs"),
    )
    assert "## Distil a learned draft" in guide["content"]
    assert [(one["path"], one["verdict"]) for one in added["sources"]] == [("raw/articles/tides.md", "redact")]
    assert "outside the project" in refused["error"]
    assert [hit["excerpt"] for hit in found["hits"]] == ["Spring tides follow the full moon."]
    assert section["text"].strip() == "## Springs\n\nSpring tides follow the full moon."

    chapter = "references/03-passage-3.md"
    learned, listed, index, ours, hermess, _, chat = results(
        "Learn the book, and this chat.",
        cortex("learn", name="pilotage", sources=["pilotage.epub"], query="Entering a harbour."),
        ToolCall("skills_list", {}),
        cortex("view", name="pilotage"),
        cortex("view", name="pilotage", file=chapter),
        ToolCall("skill_view", {"name": "pilotage", "file_path": chapter}),
        cortex("learn", name="our-chat", sources=["session:current"]),
        cortex("view", name="our-chat", file="SKILL.md"),
    )
    assert learned["layout"] == "book"
    assert {one["name"]: one["description"] for one in listed["skills"]}["pilotage"] == "Entering a harbour."
    assert chapter in index["text"]
    assert ours["text"] == hermess["content"]
    assert all(paragraph in ours["text"] for paragraph in chapters["Passage 3"])
    assert "Put my notes on tides in the wiki." in chat["text"]
    assert hermes.complaints() == []
