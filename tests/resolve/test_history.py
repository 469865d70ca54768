import pytest

DECISION = "We decided to use Valkey for the job queue."
MENTIONS = [f"The job queue had {number} items waiting this morning." for number in range(25)]
QUESTION = "What did we decide to use for the job queue?"


@pytest.mark.parametrize("question", [QUESTION, "which job queue are we using", "job queue?"])
@pytest.mark.parametrize("decision", [DECISION, "ok, let's use Valkey for the job queue then"])
def test_a_decision_is_found_among_many_mentions_before_and_after_it(desk, hermes, question, decision):
    hermes.session("s1", *MENTIONS, decision, *MENTIONS)

    assert desk.ask(question, session_id="s1")["answer"] == decision


def test_a_decision_is_sure_until_something_later_may_have_changed_it(desk, hermes):
    hermes.session("s1", DECISION, *MENTIONS)
    standing = desk.ask(QUESTION, session_id="s1")
    hermes.talk("s1", "The job queue was migrated to NATS.", *MENTIONS)
    overtaken = desk.ask(QUESTION, session_id="s1")

    assert (standing["answer"], standing["action"]) == (DECISION, "use")
    assert overtaken["action"] == "verify"
    assert any("NATS" in one["text"] for one in overtaken["candidates"])


def test_the_later_of_two_decisions_wins(desk, hermes):
    hermes.session("s1", DECISION, *MENTIONS, "We picked NATS for the job queue.", *MENTIONS)

    reply = desk.ask(QUESTION, session_id="s1")

    assert ("NATS" in reply["answer"], reply["conflicts"][0]["rule"]) == (True, "session-session")


def test_a_message_in_chinese_is_found(desk, hermes):
    hermes.session("s1", "我们的备份放在地下室。", *MENTIONS)

    assert "地下室" in desk.ask("备份在哪里？", session_id="s1")["candidates"][0]["text"]


def test_the_question_is_not_its_own_evidence(desk, hermes):
    hermes.session("s1", QUESTION)

    assert desk.ask(QUESTION, session_id="s1")["candidates"] == []


@pytest.mark.parametrize(
    "question", ["What were we working on?", "where did we leave off", "Good morning! How did the last session wrap?"]
)
def test_the_last_checkpoint_is_found_from_the_terminal_too(desk, hermes, question):
    for session, work in (("s1", "Sorted the glazes."), ("s2", "Renamed the depot table.")):
        hermes.session(session)
        desk.machine.ask("/v1/checkpoint", session_id=session, user_message="go", assistant_response=work)
    hermes.session("s3")
    hermes.session("ann", key="telegram:ann")

    assert "depot" in desk.ask(question)["answer"]
    assert "depot" in desk.ask(question, session_id="s3")["answer"]
    assert desk.ask(question, session_id="ann")["candidates"] == []


def test_the_last_work_in_this_project_comes_before_later_work_in_another(desk):
    desk.remember()
    desk.machine.ask("/v1/checkpoint", note="Sorted the glazes.", cwd=desk.project)
    desk.machine.ask("/v1/checkpoint", note="Renamed the depot table.", cwd=desk.machine.repository())

    here, elsewhere, *_ = desk.ask("What were we working on?")["candidates"]

    assert ("glazes" in here["text"], elsewhere["warning"]) == (True, "it was written in another project")
