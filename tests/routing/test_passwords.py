import pytest


@pytest.mark.parametrize(
    "message",
    [
        "fix the login bug, the password for the database is Zebracorn",
        "sshpass -p Zebracorn ssh prod and restart the api",
        "x" * 3_000 + " the password is Zebracorn " + "y" * 1_987,
    ],
    ids=["sentence", "command", "where a long message is cut"],
)
def test_nothing_that_is_kept_of_a_turn_holds_its_password(machine, message):
    turn = {"user_message": message, "assistant_response": "Got Zebracorn. Shall I migrate the database with it?"}
    machine.hermes_home.mkdir(exist_ok=True)

    decision = machine.ask("/v1/route", text=message, platform="telegram", session_id="s")
    offer = machine.ask("/v1/route/reply", session_id="s", **turn)
    machine.ask("/v1/checkpoint", session_id="s", **turn)
    machine.ask("/v1/route", text="yes", platform="telegram", session_id="s")

    kept = [path for folder in (machine.state, machine.hermes_home) for path in folder.rglob("*") if path.is_file()]
    assert offer["pending"]
    assert "zebracorn" not in str(decision).lower()
    assert [path.name for path in kept if b"zebracorn" in path.read_bytes().lower()] == []
