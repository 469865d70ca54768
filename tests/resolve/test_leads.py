import re

import pytest

from cortexd.resolve.relevance.flaws import LEADS

# For each doubt: a question, a note that only seems to answer it, and one that does.
CASES = {
    "it may be about another thing": (
        "When does the server restart?",
        "The kiosk restarts at 04:00.",
        "The server restarts at 04:00.",
    ),
    "{lacks_words}": ("When does the shop shut?", "The shop closes at 18:00.", None),
    "it says what is not so": (
        "Where is the blog hosted?",
        "The blog is not hosted on Fly.",
        "The blog is hosted on Fly.",
    ),
    "it does not say that this was dropped": (
        "Why did we drop Vue?",
        "Chose Vue because we know it.",
        "Dropped Vue for Svelte because it is smaller.",
    ),
    "the question is too general to be sure": ("Where is the script?", "The backup script is on the NAS.", None),
    "no one sentence of it speaks of the whole question": (
        "When is the payroll export?",
        "Payroll is outsourced. The photo export is at 03:00.",
        "The payroll export is at 03:00.",
    ),
    "it gives no clear {answer_type}": (
        "Why did we pick Vite?",
        "Picked Vite.",
        "Picked Vite because reloads are instant.",
    ),
    "its figure may count something else": (
        "How big is the archive?",
        "The archive was split in 2 last spring.",
        "The archive is 2 TB.",
    ),
    "it does not say which": (
        "Which database does billing use?",
        "The billing database is slow.",
        "The billing database is MariaDB.",
    ),
    "it is tentative": ("When is the launch?", "The launch might be on Friday.", "The launch is on Friday."),
    "it speaks of the past": ("Who owns search?", "Previously Ola owns search.", "Ola owns search."),
    "its {answer_type} may be for something else": (
        "Why do we have a cache?",
        "Chose LMDB for the cache because it needs no server.",
        "Added a cache because the vendor limits requests.",
    ),
    "it says that this was passed over": (
        "Why did we choose Vue?",
        "Chose Svelte over Vue because it is smaller.",
        "Chose Vue over Svelte because we know it.",
    ),
    "it may say the opposite": (
        "How long does the build take without the cache?",
        "The build takes 4 minutes with the cache.",
        "The build takes 9 minutes without the cache.",
    ),
    "it may not say what to do": (
        "How do I run the payslip export?",
        "No payslip export has been run.",
        "Run `bin/slips` for the payslip export.",
    ),
    "it may not explain the subject": ("How does the indexer work?", "The indexer wakes every hour.", None),
    "it only mentions the subject": ("What is the codename?", "Ola dislikes the codename.", "The codename is Heron."),
}


BURIED = "it is a passing mention, deep in the docs"


@pytest.mark.parametrize("reason", [doubt.reason for doubt in LEADS if doubt.reason != BURIED])
def test_a_passage_that_only_seems_to_answer_is_a_lead(desk, reason):
    question, seeming, real = CASES[reason]
    desk.remember(seeming)
    doubted = desk.ask(question)

    assert (doubted["action"], doubted["terminated_by"]) == ("verify", "exhausted")
    assert all(part in doubted["next_step"] for part in re.split(r"{\w+}", reason))
    if real:
        desk.remember(real)
        assert desk.ask(question)["action"] == "use"


def test_deep_in_the_docs_only_a_heading_makes_an_answer(desk):
    desk.save("docs/intro.md", "# Intro\n\nTo send an email to the authors, run `./feedback`.")
    assert BURIED in desk.ask("How do I send an email?")["next_step"]

    desk.save("docs/mail.md", "# Email\n\nCall `Mailer.deliver`.")
    assert desk.ask("How do I send an email?")["answer"] == "Call `Mailer.deliver`."


def test_deep_in_the_docs_neither_a_quoted_command_nor_half_a_subject_is_an_answer(desk):
    desk.save("docs/status.md", "# Status\n\n## Imports\n\nImports check each row with `csvlint` beforehand.")

    assert desk.ask("How do I import?")["action"] == "verify"
    assert desk.ask("How does the payslip import work?")["answer"] is None


def test_deep_in_the_docs_a_step_of_another_task_is_a_lead(desk):
    desk.save("docs/mail.md", "# Mail\n\n## Moving from Postfix\n\nRun the importer, then `service disable postfix`.")
    assert desk.ask("How do I disable mail?")["action"] == "verify"

    desk.save("docs/mail.md", "# Mail\n\nTo disable it, run `mailer off`.")
    assert desk.ask("How do I disable mail?")["action"] == "use"


def test_the_wiki_and_a_default_can_be_what_a_question_is_about(desk):
    desk.save("README.md", "To add a user, run `bin/user`.\n\nThe font can be changed.")

    for question in ("How do I add a page to the wiki?", "What is the default font?"):
        assert desk.ask(question)["action"] in ("verify", "discard")


def test_a_setting_answers_only_a_question_that_names_it(desk):
    desk.save("deploy.yml", "ssh: {user: root, timeout: 5}\naliases: {logs: app logs -f}\ndb: {timeout: 30}")

    assert [desk.ask(question)["answer"] for question in ("How many users are there?", "Where are logs?")] == [None] * 2
    assert desk.ask("What is the timeout set to?")["action"] == "verify"
    assert desk.ask("What is the ssh timeout?")["answer"] == "deploy.yml: ssh.timeout = 5"


@pytest.mark.parametrize(
    ("question", "note"),
    [
        ("Why did we pick Vite for bundling?", "Picked Vite because reloads are instant."),
        ("Where do the nightly dumps go?", "Dumps go to the NAS."),
        ("How does the user like git branch names?", "The user likes branch names in lower case."),
    ],
)
def test_a_word_that_the_passage_does_not_contradict_leaves_it_a_lead(desk, question, note):
    desk.remember(note)
    reply = desk.ask(question)

    assert (reply["answer"], reply["action"]) == (note, "verify")


@pytest.mark.parametrize(
    ("question", "note"),
    [
        ("Who chose Vite?", "Chose Vite because reloads are instant."),
        ("When did we try caching?", "Tried caching, and it served stale pages."),
        ("Why did we switch from Vite?", "Chose Vite because reloads are instant."),
        ("Why did we choose the round icon?", "Ola rejected the round icon because it blurs."),
        ("How long are metrics kept?", "Metrics are sent every 10 seconds."),
        ("Who installed node?", "The mascot is a heron."),
        ("Which version of node did we have before?", "The mascot is a heron."),
        ("When are the keys rotated?", "The report is due on Fridays and the keys are rotated by hand."),
        ("How long does the export take?", "An export is kept for 30 days."),
        ("What is the admin password?", "The admin password was changed on 2026-01-05."),
        ("Where does Ola live?", "Ola's timezone is Europe/Oslo."),
        ("Is jq installed, and which version of node?", "The mascot is a heron."),
    ],
)
def test_the_answer_to_a_neighbouring_question_is_not_confident(desk, question, note):
    desk.remember(note)
    desk.install(node="v22.1.0")

    assert desk.ask(question)["action"] in ("verify", "discard")


@pytest.mark.parametrize(
    ("question", "seeming", "real"),
    [
        ("Which bucket holds the scans?", "A bucket holds the scans.", "The paper bucket holds the scans."),
        ("Which nurse signs the rota?", "A nurse signs the rota on Mondays.", "The nurse who signs the rota is Ola."),
        ("Which van do we use?", "The van leaves at 16:30.", "We use van 4."),
        ("What is the till printer?", "The till printer is noisy in summer.", "The till printer is a Star TSP."),
        ("What is the cost code?", "The cost code is changed on Mondays.", "The cost code is set to 4411."),
        ("What is the motto?", "The motto is on the wall.", "The motto is Onward."),
        ("What is the test runner?", "The test runner is popular.", "The test runner is cargo-nextest."),
        ("Where is the portal?", "The portal is in beta.", "The portal is in Leeds."),
        ("Who reviews the API?", "Ola reviews the site and Kim runs the API.", "Kim reviews the API."),
        ("When is the demo?", "Ola asked if the demo is on Friday.", "The demo is on Friday."),
        ("When is the demo?", "The demo moved from Friday.", "The demo moved from Friday to Monday."),
        ("How long is the lease?", "The lease was 2 years until we renewed.", "The lease is 5 years."),
        ("Why did we pick Vite?", "We should pick Vite because it is quick.", "We picked Vite because it is quick."),
        ("Why did we choose Vite?", "Upgraded Vite because of a leak.", "Chose Vite to fix the slow reloads."),
        ("Why did we migrate to Hugo?", "Migrated from Hugo because of bugs.", "Migrated to Hugo because of bugs."),
        ("Why did we choose Hugo?", "Zola replaced Hugo as it is quick.", "Hugo replaced Zola as it is quick."),
        ("Why did we choose Hugo?", "Stopped using Hugo because of bugs.", "Chose Hugo because it is quick."),
        ("Who runs the backups?", "Ola reviews the backups.", "Ola runs the backups."),
        ("Which ticket tracker do we use?", "Our ticket tracker is slow.", "Our ticket tracker is Linear."),
        ("When are drafts deleted?", "Drafts are deleted after review.", "Drafts are deleted after 30 days."),
        ("How do I reindex?", "Never run `bin/reindex` by hand.", "Run `bin/reindex` by hand."),
        ("Which language does the user like?", "The user dislikes Ruby.", "The user likes Ruby."),
    ],
)
def test_confidence_needs_the_note_to_say_what_was_asked(desk, question, seeming, real):
    desk.remember(seeming)
    assert desk.ask(question)["action"] in ("verify", "discard")

    desk.remember(real)
    assert desk.ask(question)["action"] == "use"


@pytest.mark.parametrize("text", ["Vouchers are in progress.", "Vouchers were added in the spring release."])
def test_a_section_that_gives_only_its_status_may_not_explain(desk, text):
    desk.save("README.md", f"# Shop\n\n## Vouchers\n\n{text}")

    assert desk.ask("How do vouchers work?")["action"] == "verify"


@pytest.mark.parametrize(
    ("question", "note"),
    [
        ("When is the wiki backed up?", "The wiki is backed up at 03:00."),
        ("What do we use for email?", "We use Mailgun for email."),
        ("What is the default font?", "The default font is Inter."),
        ("Does the kiosk support Welsh?", "The kiosk supports Welsh."),
    ],
)
def test_a_word_that_belongs_to_another_kind_of_question_does_not_hide_the_note(desk, question, note):
    desk.remember(note)

    assert desk.ask(question)["answer"] == note


def test_this_machine_does_not_answer_for_another(desk):
    desk.install(node="v22.1.0")

    for question in ("Which node version is on staging?", "On the Pi, is node installed?"):
        assert desk.ask(question)["action"] == "verify"
