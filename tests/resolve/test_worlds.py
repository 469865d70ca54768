import pytest

from tests.resolve.world import WORLDS, ask_all


@pytest.mark.parametrize("world", WORLDS, ids=lambda path: path.stem)
def test_questions_find_their_source_and_answer_and_none_is_confidently_wrong(machine, world):
    asked = ask_all(machine, world)
    answerable = [one for one in asked if one.is_answerable]

    assert [one.question for one in asked if one.is_confidently_wrong] == []
    assert sum(one.starts_at_the_wrong_source for one in asked) <= 0.05 * len(asked)
    assert sum(one.is_found for one in answerable) >= 0.9 * len(answerable)
    assert sum(one.is_right for one in answerable) >= 0.75 * len(answerable)
    assert all(one.reply["next_step"] for one in asked if not one.is_confident)
