"""What is written like the name of something, and was matched to nothing. One such keeps an entry unconfirmed."""

import re
from collections.abc import Sequence

from cortexd.memory.claims import Mention, UnknownName, subject
from cortexd.memory.extraction.doubts import weighed
from cortexd.memory.extraction.literals import LITERAL
from cortexd.memory.extraction.note import note_of
from cortexd.text.secrets import mask

_CODE = r"(?<=`)(?<![^\s(\[（]`)[A-Za-z][\w.:-]*(?: [\w.:-]+){0,3}(?=`)"
_VARIABLE = r"[A-Z][A-Z\d]*(?:_[A-Z\d]+)+"
_UNIT = r"[a-z][\w@-]*\.(?:service|timer)"
_WITH_A_VERSION = r"(?:[A-Za-z]+\.js|(?!v\d)[A-Z][A-Za-z]+(?= v?\d+\.\d)|[a-z][\w-]+(?=@\d))(?=[ @]v?\d)"
_NAME = re.compile(rf"{_CODE}|(?<![A-Za-z\d_./-])(?:{_VARIABLE}|{_UNIT}|{_WITH_A_VERSION})(?![A-Za-z\d_/-])")
VARIABLE = re.compile(rf"(?<![A-Za-z\d_]){_VARIABLE}(?![A-Za-z\d_*<{{])")
_MOST = 8


def unknown_names(text: str, known: Sequence[Mention]) -> list[Mention]:
    note, names = note_of(text), []
    subjects = " ".join(subject(mention.claim) for mention in known).lower()
    for found in _NAME.finditer(note.text):
        start, end = found.span()
        is_known = found[0].lower() in subjects or any(start < one.span[1] and one.span[0] < end + 2 for one in known)
        if not (is_known or re.search(LITERAL, note.prose[start:end]) or mask(found[0]) != found[0]):
            names.append(weighed(note, Mention(UnknownName(found[0]), found.span())))
    return [mention for mention in names if not mention.skip][:_MOST]
