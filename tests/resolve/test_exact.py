"""Only exact evidence is sure: a probe, a manifest's field, or a decision that is found word for word."""

import json

import pytest

from tests.resolve.world import ports

PACKAGE = {
    "version": "3.1.0",
    "engines": {"node": ">=22"},
    "scripts": {"test": "vitest", "test:e2e": "playwright test", "lint": "eslint ."},
    "dependencies": {"left-pad": "^1.3.0"},
}
NODE = {"package.json": json.dumps(PACKAGE, indent=1), "pnpm-lock.yaml": ""}
PYTHON = {
    "pyproject.toml": '[project]\nrequires-python = ">=3.12"\n[tool.poe.tasks]\nlint = "ruff check"\n[tool.pytest]\n',
    "uv.lock": "",
}
GO = {"go.mod": "module example.org/shop\n\ngo 1.24.2\n\nrequire (\n\tgithub.com/go-chi/chi/v5 v5.2.1\n)\n"}
RUST = {"Cargo.toml": '[package]\nrust-version = "1.81"\n\n[dependencies]\nserde = "1.0.200"\n'}


def ask(desk, files, question):
    for name, text in files.items():
        desk.save(name, text)
    return desk.ask(question)


@pytest.mark.parametrize(
    ("files", "question", "expected", "line"),
    [
        (NODE, "Which node version does this project need?", ">=22", 4),
        (NODE, "how do I run the tests", "`pnpm run test`", 7),
        (NODE, "How do I run the e2e tests?", "playwright", 8),
        (NODE, "How do I lint?", "eslint", 9),
        (NODE, "Which package manager do we use?", "pnpm", 1),
        (NODE, "What version of left-pad are we on?", "^1.3.0", 12),
        (NODE, "What is this project's version?", "3.1.0", 2),
        ({".nvmrc": "# LTS\r\n22\r\n"}, "what node does the repo want", "22", 2),
        (PYTHON, "What's the minimum Python version?", ">=3.12", 2),
        (PYTHON, "How do I run the linter?", "`poe lint`", 4),
        (PYTHON, "What package manager is this?", "uv", 1),
        (GO, "Which Go version is needed to build it?", "1.24.2", 3),
        (GO, "Which version of chi do we depend on?", "v5.2.1", 6),
        (RUST, "What is the MSRV?", "1.81", 2),
        (RUST, "Which serde version do we use?", "1.0.200", 5),
        ({"Makefile": "CC := cc\nbuild: deps\n\t$(CC) main.c\n"}, "How do I build it?", "`make build`", 2),
        ({"justfile": "fmt:\n    gofmt -w .\n"}, "How do I format the code?", "`just fmt`", 1),
    ],
)
def test_a_manifest_answers_exactly(desk, files, question, expected, line):
    reply = ask(desk, files, question)

    assert expected in reply["answer"]
    assert (reply["action"], reply["candidates"][0]["line"]) == ("act", line)
    assert [one["text"] for one in reply["candidates"]].count(reply["candidates"][0]["text"]) == 1


@pytest.mark.parametrize(("files", "expected"), [(GO, "go test ./..."), (RUST, "cargo test"), (PYTHON, "pytest")])
def test_a_command_that_is_only_usual_is_a_lead(desk, files, expected):
    reply = ask(desk, files, "How do I run the tests?")

    assert (expected in reply["answer"], reply["action"]) == (True, "verify")


@pytest.mark.parametrize(
    "question",
    [
        "How do I run the fuzz tests?",
        "How do I run just one test?",
        "How do I run the tests in CI?",
        "How do I pin the node version?",
        "Which node version does the Docker image need?",
        "Which node version did we need before?",
        "Why do we require left-pad?",
        "How much left-pad does CI require?",
    ],
)
def test_a_manifest_is_not_sure_of_a_neighbouring_question(desk, question):
    assert ask(desk, NODE, question)["action"] in ("verify", "discard")


def test_what_a_project_wants_is_not_what_is_installed(desk):
    desk.save(".nvmrc", "22\n")
    desk.install(node="v20.1.0")

    assert desk.ask("Which node version does this project want?")["answer"] == ".nvmrc: 22"
    assert ".nvmrc" not in desk.ask("Which node version is installed?")["answer"]
    installed, wanted = desk.ask("Which node version?")["answer"].splitlines()
    assert ("20.1.0 is installed" in installed, wanted) == (True, "The project wants: .nvmrc: 22")


def test_a_package_of_a_monorepo_has_its_own_tasks_and_the_roots_requirements(desk):
    ask(desk, NODE | {"web/package.json": '{"scripts": {"test": "jest"}}'}, "hello")
    desk.machine.git(desk.project, "init", "-q")

    assert desk.ask("How do I run the tests?", cwd=desk.project / "web")["answer"].endswith("runs `jest`")
    assert ">=22" in desk.ask("Which node version is required?", cwd=desk.project / "web")["answer"]


@pytest.mark.parametrize(
    "question", ["What branch is {path} on?", "which branch is {name} on", "which branch is the {name} repo on"]
)
def test_a_check_is_made_in_the_repository_that_the_question_names(desk, question):
    other = desk.machine.repository()
    desk.machine.git(other, "switch", "-qc", "glaze")
    desk.machine.git(desk.project, "init", "-qb", "trunk")

    reply = desk.ask(question.format(path=other, name=other.name))

    assert (reply["answer"].splitlines()[0], reply["action"]) == ("On branch glaze.", "act")
    assert reply["next_step"] == f"The project is {other}."


def test_the_project_in_hand_does_not_answer_for_a_repository_that_is_not_found(desk):
    desk.machine.git(desk.project, "init", "-qb", "trunk")

    assert desk.ask("What branch is ~/code/gone on?")["answer"] is None
    assert desk.ask("What branch is the gone repo on?")["action"] == "verify"


def test_memory_is_verified_only_when_the_very_fact_was_checked(desk):
    desk.machine.git(desk.project, "init", "-qb", "trunk")
    desk.remember(f"The kiln code is in {desk.project}; it was written by Ola.")

    assert "verified" not in desk.ask("Who has written the kiln code?")["citation"]
    assert "verified" not in desk.ask("Which branch are we on?")["citation"]


@pytest.mark.parametrize(
    "question",
    [
        "Which node version is on staging?",
        "On the Pi, is node installed?",
        "Who installed node?",
        "Which version of node did we have before?",
        "Before I write the report, is node installed?",
    ],
)
def test_a_check_that_leaves_part_of_the_question_over_is_a_lead(desk, question):
    desk.install(node="v22.1.0")

    reply = desk.ask(question)

    assert ("22.1.0" in reply["answer"], reply["action"]) == (True, "verify")


def test_a_port_is_not_sure_when_the_note_gives_it_to_something_else(desk):
    with ports() as (listening, _):
        desk.remember(f"The crawler connects to the proxy on port {listening}.")

        assert desk.ask("Which port is the crawler on?")["action"] in ("verify", "discard")


def test_a_setting_answers_only_a_question_that_names_it(desk):
    desk.save("deploy.yml", "ssh: {user: root, timeout: 5}\naliases: {logs: app logs -f}\ndb: {timeout: 30}")

    assert [desk.ask(question)["answer"] for question in ("How many users are there?", "Where are logs?")] == [None] * 2
    assert desk.ask("What is the timeout set to?")["action"] == "verify"
    assert desk.ask("What is the locale in deploy.yml?")["action"] == "verify"
    assert desk.ask("What is the ssh timeout?")["answer"] == "deploy.yml: ssh.timeout = 5"


def test_a_passage_that_merely_ranks_first_is_a_lead(desk):
    desk.save("README.md", "# Deploying\n\nRun `make ship`.")
    desk.remember("The launch is on Friday.")

    for question in ("How do I deploy?", "When is the launch?"):
        reply = desk.ask(question)
        assert (reply["action"], reply["confidence"], reply["terminated_by"]) == ("verify", 60, "exhausted")


@pytest.mark.parametrize(
    ("question", "seeming"),
    [
        ("Why did we pick Vite?", "Picked Vite."),
        ("Why did we pick Vite?", "We should have picked Vite because it is quick."),
        ("Why did we pick Vite?", "We never picked Vite because it is new."),
        ("Why did we pick Vite?", "Chose Parcel over Vite because it is smaller."),
        ("Why did we pick Vite?", "Chose Parcel because Vite was too large."),
        ("Why did we pick Vite?", "Upgraded Vite because of a leak."),
        ("Why did we pick Vite?", "Has anyone picked Vite because it is quick?"),
        ("Why did we drop Vite?", "Chose Vite because it is quick."),
        ("Who chose Vite?", "Chose Vite because it is quick."),
        ("Why did we pick Vite for the docs?", "Chose Vite because it is quick."),
        ("What did we choose for the queue?", "Chose Grafana for the queue dashboard."),
    ],
)
def test_a_decision_is_sure_only_word_for_word(desk, question, seeming):
    desk.remember(seeming)
    assert desk.ask(question)["action"] in ("verify", "discard")

    desk.remember("Chose Vite over Parcel because it is quick.")
    assert desk.ask("Why did we pick Vite?")["action"] == "use"
