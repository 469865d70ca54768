"""Text, Markdown, the chart and the graph, without a server."""

import re
from datetime import date
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup

import cortexd.dashboard
from cortexd.dashboard.display import safe_html
from cortexd.dashboard.drawing import MAX_NODES, chart, draw
from cortexd.dashboard.markdown import render_markdown
from cortexd.routing.effort import Effort
from cortexd.wiki.layout import FileKind
from cortexd.wiki.service.messages import Node

PIECES = (
    *("<script>", "<a href=x>", "&lt;b&gt;", '"', "'", "[", "]", "(", ")", "![", "[[", "]]", "](", "|", "<", ">", "`"),
    *("```", "\n", "\n\n", "# ", "- ", "7. ", "> ", "*", "~~", "---", "|:-:|", " ", "x", "javascript:x", "data:x"),
    *("https://a.example", "//a.example", "&#8238;", "\u202e", "\\", ": "),
)
ALLOWED_TAG = re.compile(
    r"</?(?:p|h[2-6]|[uo]l|li|em|strong|s|code|pre|blockquote|hr|br|table|thead|tbody|tr|th|td|a|span|summary|details)>"
    r'|<ol start="\d+">|<span class="[\w-]+">|<details id="front-matter"(?: open)?>'
    r'|<a class="external" rel="noreferrer" href="https://[^"<>]*" title="[^"<>]*">'
)


@given(st.lists(st.sampled_from(PIECES), max_size=40), st.integers(0, 6))
def test_markdown_yields_only_harmless_tags(pieces, line):
    html = str(render_markdown("".join(pieces), lambda _: None, line=line))
    rest = ALLOWED_TAG.sub("", html.replace(' id="place"', "", 1))

    assert not set(rest) & set("<>\u202e")


def test_a_link_leads_to_a_view_only_where_its_target_is_known():
    known = {"Soil pH": Markup("page?path=soil"), "../soil pH.md": Markup("page?path=soil")}

    html = render_markdown(
        "[[Soil pH#Lime|acidity]] [soil](../soil%20pH.md) [[Gone]] [up](/etc/hosts) `[[Soil pH]]`",
        lambda link: known.get(link.target),
    )

    assert re.findall(r'<a href="(.*?)">(.*?)<', html) == [("page?path=soil", "acidity"), ("page?path=soil", "soil")]
    assert "[[Gone]]" in html


@pytest.mark.parametrize("text", ["⚠️ careful", "👩‍👩‍👧", "می‌خواهم", "one\n\ttwo", "日本語　です"])
def test_ordinary_text_is_left_as_it_is(text):
    assert safe_html(text) == text


@pytest.mark.parametrize("hidden", ["\u200d", "\U000e0041", "\U000e0101", "\u3164", "\x1b", "\r"])
def test_a_hidden_character_is_named(hidden):
    assert safe_html(f"a{hidden}b").striptags() == f"a<U+{ord(hidden):04X}>b"


def test_the_chart_has_every_day_and_stacks_its_numbers_in_order():
    drawn = chart({"2030-01-02": {Effort.LOW: 30, Effort.HIGH: 5}}, 3, date(2030, 1, 3))

    bars = [[(one.name, one.start, one.length) for one in bar] for bar in drawn.days.values()]
    assert (drawn.top, bars) == (40, [[], [("low", 0, 75), ("high", 75, 12.5)], []])


@pytest.mark.parametrize("size", [1, 2, 7, 5_000])
def test_the_graph_keeps_the_most_linked_pages_apart_and_in_view(size):
    nodes = [Node(f"{number}.md", FileKind.PAGE, str(number)) for number in range(size)]

    drawing = draw(nodes, [(number, size - 1) for number in range(size - 1)])

    assert len(drawing.dots) == min(size, MAX_NODES)
    assert nodes[-1] in [dot.node for dot in drawing.dots]
    assert all(0 < dot.x < drawing.width and 0 < dot.y < drawing.height for dot in drawing.dots)
    assert all(abs(a.x - b.x) > 140 or abs(a.y - b.y) > 40 for a, b in combinations(drawing.dots, 2))


def luminance(colour):
    channels = [int(pair, 16) / 255 for pair in re.findall("..", colour.ljust(6, colour[0]))]
    linear = [one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4 for one in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def test_text_has_enough_contrast_in_light_and_dark():
    sheet = (Path(cortexd.dashboard.__file__).parent / "static/style.css").read_text()
    light, dark = (dict(re.findall(r"--(\w+): #(\w+)", block)) for block in sheet.split(":root")[1:3])

    for colours in (light, dark):
        for ink in ("ink", "muted", "accent", "good", "warn", "bad"):
            for ground in ("page", "card", "wash"):
                darker, lighter = sorted(luminance(colours[name]) + 0.05 for name in (ink, ground))
                assert lighter / darker >= 4.5, (ink, ground)
