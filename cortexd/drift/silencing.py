"""The comment with which a file's author accepts a finding. It has no effect on the scan: it may be planted."""

import re

from msgspec import Struct

SILENCING_COMMENT = re.compile(r"(?<!`)<!--\s*+cortexd-ignore(?![\w-]):?(?P<reference>[^\n>]{0,300}?)-->")


class Silenced(Struct, frozen=True):
    references: frozenset[str]
    lines: frozenset[int]

    def covers(self, reference: str, line: int) -> bool:
        return reference in self.references or line in self.lines


def silenced_in(text: str) -> Silenced:
    """A comment that names a reference covers it in the whole file.

    One that names nothing covers its own line, or the next line with text if it stands alone.
    """
    references, lines, covers_next = set(), set(), False
    for number, line in enumerate(text.split("\n") if "cortexd-ignore" in text else (), 1):
        named = {found["reference"].strip().strip("`") for found in SILENCING_COMMENT.finditer(line)}
        references |= named - {""}
        covers_next |= "" in named
        if covers_next and SILENCING_COMMENT.sub("", line).strip():
            lines.add(number)
            covers_next = False
    return Silenced(frozenset(references), frozenset(lines))
