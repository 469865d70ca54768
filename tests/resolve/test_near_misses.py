import pytest

from cortexd.resolve.relevance.flaws import NEAR_MISSES
from tests.resolve.world import ports

# What `next_step` says, a question, and a note that has its words but says something else.
CASES = [
    ('it does not mention "hugo"', "Did we try Hugo for the blog?", "Tried Jekyll for the blog; it was slow."),
    ('it does not mention "video"', "Where is the video archive?", "The audio archive is on the NAS."),
    ('it does not mention "weight"', "What is the drone weight?", "The drone is in the shed."),
    ('it does not mention "delete"', "How do I delete a guest?", "To invite a guest, run `bin/invite`."),
    ('it does not mention "polling"', "Did we try polling for the feed?", "Tried sockets for the feed, which failed."),
    ("it is about another sort of thing", "Where is the signup page?", "The signup script is on the NAS."),
    ("it gives no person", "Who wrote the parser?", "Wrote the parser in one night."),
    ("its figure counts something else", "How many replicas do we run?", "Replicas restart every 6 hours."),
    ("it names this only in the reason", "Why did we choose Vue?", "Chose Svelte because Vue was too large."),
    ("it names this only in the reason", "Did we try Vue?", "Tried Svelte, since Vue looked too large."),
    ("the port is that of something", "Which port is the crawler on?", "The crawler connects to the proxy on {port}."),
    ("it is not about security", "Is the uploader secure?", "The uploader resizes images."),
    ("it mentions the subject without", "How does the uploader work?", "Ola maintains the uploader."),
]
PLACEHOLDER = "it has not been written yet"


@pytest.mark.parametrize(("reason", "question", "note"), CASES)
def test_a_passage_that_says_something_else_is_named_but_is_no_answer(desk, reason, question, note):
    with ports() as (listening, _):
        desk.remember(note := note.format(port=listening))
        reply = desk.ask(question)

    assert (reply["answer"], reply["confidence"], reply["terminated_by"]) == (None, 0, "exhausted")
    assert f'"{note}", but {reason}' in reply["next_step"]
    assert [hop["bearing"] for hop in reply["chain"] if hop["found"] == note] == ["lead"]


def test_every_miss_has_a_case():
    reasons = [PLACEHOLDER, *(reason for reason, _, _ in CASES)]
    openings = [miss.reason.partition("{")[0] for miss in NEAR_MISSES]

    assert all(any(one.startswith(reason) or reason.startswith(one) for reason in reasons) for one in openings)


def test_a_section_that_is_not_written_yet_explains_nothing(desk):
    desk.save("README.md", "# Shop\n\n## Vouchers\n\nTODO")

    reply = desk.ask("How do vouchers work?")

    assert (reply["answer"], PLACEHOLDER in reply["next_step"]) == (None, True)


def test_a_file_is_no_answer_about_a_setting_that_it_lacks(desk):
    desk.save("app.toml", "workers = 2")

    assert desk.ask("What is the locale in app.toml?")["answer"] is None


def test_a_detail_is_given_though_its_question_sounds_like_security(desk):
    desk.remember("The pentest is on Thursday.")

    assert desk.ask("When is the pentest?")["answer"] == "The pentest is on Thursday."


def test_a_miss_does_not_hide_a_lead(desk):
    desk.remember("The audio archive is on the NAS.", "The archive might go to Glacier.")

    assert desk.ask("Where is the video archive?")["answer"] == "The archive might go to Glacier."
