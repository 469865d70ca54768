import pytest

from cortexd.errors import BadInputError
from cortexd.hosts.hermes.plugin_list import listed, with_name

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
        (
            "plugins:\n  enabled: [\n    'a',  # why\n    \"b\",\n  ]\n",
            "plugins:\n  enabled: [\n    'a',  # why\n    \"b\", cortexd,\n  ]\n",
        ),
        ("plugins:\n  enabled:\n    - a", "plugins:\n  enabled:\n    - a\n    - cortexd"),
        ("# Why.\nprompt: |\n  hello", "plugins:\n  enabled:\n    - cortexd\n# Why.\nprompt: |\n  hello"),
        ("prompt: >+\n  hello\n\n", "prompt: >+\n  hello\n\nplugins:\n  enabled:\n    - cortexd\n"),
        ("z: 1\n...\n", "plugins:\n  enabled:\n    - cortexd\nz: 1\n...\n"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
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
        "\ufeffprompt: |\n  hello",
        "---\n",
        "{}\n",
        "null\n",
        '{\n  "model": "x",\n  "plugins": {"enabled": ["a"]}\n}',
        "{a: 1}",
        "  a: 1\n  b: 2\n",
        "plugins: []",
        "plugins:  # None yet.\nz: 1",
        "plugins:\n  enabled: ''",
        "plugins:\n  enabled:\n    -\n      a\n",
        "plugins:\n  enabled:\n    - a\n    -\n",
        "plugins:\n  enabled: [2048]",
        "plugins:\n  enabled: [a]\nplugins:\n  enabled: [b]\n",
        "base: &base\n  enabled: [a]\nplugins:\n  <<: *base\n",
    ],
)
def test_other_ways_of_writing_it(before):
    after = with_name(before, "enabled", "cortexd", present=True)

    assert listed(after, "enabled") == [*listed(before, "enabled"), "cortexd"]
    assert listed(with_name(after, "enabled", "cortexd", present=False), "enabled") == listed(before, "enabled")


@pytest.mark.parametrize(
    ("written", "after"),
    [
        ("weather", "[weather, cortexd]"),
        ("'web/search'", "[web/search, cortexd]"),
        ("weather, tides", "[weather, tides, cortexd]"),
        ("""\'["weather", "tides"]\'""", "[weather, tides, cortexd]"),
        ("cortexd", "[cortexd]"),
    ],
)
def test_names_that_are_not_in_a_list_are_kept_and_become_one(written, after):
    config = "plugins:\n  enabled: {}  # Mine.\n".format

    assert listed(config(written), "enabled") == []
    assert with_name(config(written), "enabled", "cortexd", present=True) == config(after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("cortexd", "[]"),
        ("weather", "weather"),
        ("weather, cortexd", "weather"),
        ("true", "true"),
        ("[cortexd, a, 'cortexd']", "[a]"),
        ("[\n    cortexd,\n    a,  # why\n  ]", "[\n    a,  # why\n  ]"),
        ("[\n    a,  # why\n    cortexd\n  ]", "[\n    a,  # why\n  ]"),
    ],
)
def test_taking_a_name_out_turns_no_other_plugin_on_or_off(before, after):
    config = "plugins:\n  disabled: {}\n".format

    assert with_name(config(before), "disabled", "cortexd", present=False) == config(after)


@pytest.mark.parametrize(
    "text",
    [
        "a: [",
        "- a",
        "tools: &shared\n  - a\nplugins:\n  enabled: *shared\n",
        "plugins: weather",
        "plugins:\n  - weather",
        "plugins:\n  enabled: false",
        "plugins:\n  enabled:\n    weather: true",
    ],
)
def test_what_cannot_be_edited_safely_is_refused(text):
    with pytest.raises(BadInputError):
        with_name(text, "enabled", "cortexd", present=True)
