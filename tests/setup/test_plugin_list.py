import pytest

from cortexd.errors import BadInputError
from cortexd.setup.plugin_list import listed, with_name

UNTOUCHED = "# Mine.\nmodel:   {default: 'x'}   # odd spacing\nshow: off\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "plugins:\n  enabled:\n    - cortexd\n"),
        (
            "plugins:\n  enabled:\n  - a  # why\n  # later\n",
            "plugins:\n  enabled:\n  - a  # why\n  - cortexd\n  # later\n",
        ),
        ("plugins:\n    enabled: [a] # why\nz: 1\n", "plugins:\n    enabled: [a, cortexd] # why\nz: 1\n"),
        ("plugins:\n  enabled: []\n", "plugins:\n  enabled: [cortexd]\n"),
        ("plugins: {enabled: [a]}\n", "plugins: {enabled: [a, cortexd]}\n"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_adding_and_removing_leave_every_other_byte(before, after, newline):
    before, after = ((UNTOUCHED + text).replace("\n", newline) for text in (before, after))

    assert with_name(before, "enabled", "cortexd", present=True) == after
    assert with_name(after, "enabled", "cortexd", present=True) == after
    assert with_name(after, "enabled", "cortexd", present=False) == before


@pytest.mark.parametrize(
    "before",
    [
        "",
        "# Only a comment",
        "a: 1",
        "plugins:\nz: 1",
        "plugins: {}",
        "plugins:\n  enabled:\nz: 1",
        "plugins:\n  disabled: [a]",
        "plugins:\n  enabled:\n    - a",
        "\ufeffplugins:\n  enabled: null",
    ],
)
def test_other_ways_of_writing_it(before):
    after = with_name(before, "enabled", "cortexd", present=True)

    assert listed(after, "enabled") == [*listed(before, "enabled"), "cortexd"]
    assert listed(with_name(after, "enabled", "cortexd", present=False), "enabled") == listed(before, "enabled")


@pytest.mark.parametrize("text", ["a: [", "- a", "{a: 1}", "tools: &shared\n  - a\nplugins:\n  enabled: *shared\n"])
def test_what_cannot_be_edited_safely_is_refused(text):
    with pytest.raises(BadInputError):
        with_name(text, "enabled", "cortexd", present=True)
