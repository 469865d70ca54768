"""The block between two `---` lines at the top of a Markdown file."""

import re

_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n(?P<fields>(?:[\w-]+[ \t]*:.*?\n|#.*?\n)?)---[ \t]*(?:\n|\Z)", re.DOTALL)


def split_front_matter(text: str) -> tuple[str | None, str]:
    """The front matter, or None, and the body. Prose between two horizontal rules is body."""
    match = _FRONT_MATTER.match(text)
    if not match or (match["fields"] and not re.search(r"^[\w-]+[ \t]*:", match["fields"], re.MULTILINE)):
        return None, text
    return match["fields"], text[match.end() :]
