import pytest

from cortexd.text.markup import given_anchors, is_external, labels_only, markdown_links


@pytest.mark.parametrize(
    ("text", "destinations"),
    [
        ('[a](b.md "Title") and ![c](<d e.png> =20x20)', ["b.md", "d e.png"]),
        ("[a](notes%20(1).md#top)", ["notes%20(1).md#top"]),
        ("[![badge](b.svg)](docs/ci.md)", ["b.svg", "docs/ci.md"]),
        ("[a\nwrapped label](b.md)", ["b.md"]),
        ("See [it][name].\n\n[name]: b.md", ["b.md"]),
        ("\\[a](b.md), [[page]](remark)\n[^1]: footnote", []),
    ],
)
def test_each_destination_is_found_where_it_stands(text, destinations):
    links = list(markdown_links(text))

    assert [link.destination for link in links] == destinations
    assert all(text.startswith(link.destination, link.offset) for link in links)


def test_a_line_number_is_not_a_scheme():
    destinations = ["https://a.example", "tel:12", "//a.example", "www.a.example", "cart.py:12", "docs/a.md"]

    assert [one for one in destinations if not is_external(one)] == ["cart.py:12", "docs/a.md"]


def test_labels_and_anchors():
    assert labels_only("Use [![the tool](a.svg)](b.md) now") == "Use !the tool now"
    assert given_anchors('## A {#first}\n<a name="second"></a>') == ["first", "second"]
