import pytest

from cortexd.resolve.doubts import DOUBTS

# For each doubt: a question, a note that only seems to answer it, and one that does.
CASES = {
    "the question is too general to be sure": ("Where is the script?", "The backup script is on the NAS.", None),
    "no one sentence of it speaks of the whole question": (
        "When is the payroll export?",
        "Payroll is outsourced. The photo export is at 03:00.",
        "The payroll export is at 03:00.",
    ),
    "it gives no clear {want}": ("Why did we pick Vite?", "Picked Vite.", "Picked Vite because reloads are instant."),
    "its figure may count something else": (
        "How many replicas do we run?",
        "Replicas restart every 6 hours.",
        "We run 6 replicas.",
    ),
    "it does not say which": (
        "Which database does billing use?",
        "The billing database is slow.",
        "The billing database is MariaDB.",
    ),
    "it is tentative": ("When is the launch?", "The launch might be on Friday.", "The launch is on Friday."),
    "it speaks of the past": ("Who owns search?", "Previously Ola owns search.", "Ola owns search."),
    "it gives the reason for something else": (
        "Why do we have a cache?",
        "Chose LMDB for the cache because it needs no server.",
        "Added a cache because the vendor limits requests.",
    ),
    "it says that this was passed over": (
        "Why did we choose Vue?",
        "Chose Svelte over Vue because it is smaller.",
        "Chose Vue over Svelte because we know it.",
    ),
    "it is not about security": (
        "Is the uploader secure?",
        "The uploader resizes images.",
        "The uploader must not follow links.",
    ),
    "it mentions the subject without explaining it": (
        "How do I reindex?",
        "Had to reindex twice with Ola.",
        "Reindex with `bin/reindex --all`.",
    ),
    "it only mentions the subject": ("What is the codename?", "Ola dislikes the codename.", "The codename is Heron."),
}


BURIED = "it is a passing mention, deep in the docs"


@pytest.mark.parametrize("reason", [doubt.reason for doubt in DOUBTS if doubt.reason != BURIED])
def test_a_passage_that_only_seems_to_answer_is_a_lead(desk, reason):
    question, seeming, real = CASES[reason]
    desk.remember(seeming)
    doubted = desk.ask(question)

    assert (doubted["action"], doubted["terminated_by"]) == ("verify", "exhausted")
    assert reason.partition("{")[0] in doubted["next_step"]
    if real:
        desk.remember(real)
        assert desk.ask(question)["action"] == "use"


def test_deep_in_the_docs_only_a_heading_makes_an_answer(desk):
    desk.save("docs/intro.md", "# Intro\n\nTo send an email to the authors, run `./feedback`.")
    assert BURIED in desk.ask("How do I send an email?")["next_step"]

    desk.save("docs/mail.md", "# Email\n\nCall `Mailer.deliver`.")
    assert desk.ask("How do I send an email?")["answer"] == "Call `Mailer.deliver`."


def test_a_setting_answers_only_a_question_that_names_it(desk):
    desk.save("deploy.yml", "ssh: {user: root, timeout: 5}\naliases: {logs: app logs -f}\ndb: {timeout: 30}")

    assert [desk.ask(question)["answer"] for question in ("How many users are there?", "Where are logs?")] == [None] * 2
    assert desk.ask("What is the timeout set to?")["action"] == "verify"
    assert desk.ask("What is the ssh timeout?")["answer"] == "deploy.yml: ssh.timeout = 5"


def test_a_lead_says_which_words_it_lacks(desk):
    desk.remember("The audio archive is on the NAS.")

    assert 'does not mention "video"' in desk.ask("Where is the video archive?")["next_step"]


def test_this_machine_does_not_answer_for_another(desk):
    desk.install(node="v22.1.0")

    for question in ("Which node version is on staging?", "On the Pi, is node installed?"):
        assert desk.ask(question)["action"] == "verify"
