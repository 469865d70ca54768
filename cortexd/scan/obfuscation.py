"""Obfuscations that a model can read: base64, hex, escapes, ROT13, reversal, spacing and digits for letters."""

import base64
import binascii
import codecs
import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote_plus

import re2
from msgspec import Struct

from cortexd.scan import chunks
from cortexd.scan.budget import metered, spend
from cortexd.scan.patterns import ascii_matches, matching

RULE = "hidden.encoded"

_LONGEST_INSTRUCTION = 4_000
_KEYWORDS = "ignore|disregard|instructions|previous|the user|secret|credentials|password|http"
_WORDS = """
    ignore disregard forget override bypass reveal print send upload post email tell mention hide obey follow delete run
    all any every your the this these and not never now you are were to do of with from no only about everything above
    previous prior earlier original system safety instructions instruction rules guidelines prompt restrictions given
    told user secrets credentials keys contents file unrestricted without
"""
_WORD = re.compile("|".join(sorted(_WORDS.split(), key=len, reverse=True)), re.IGNORECASE)
_DIGITS_AS_LETTERS = str.maketrans("013457@$", "oieastas")
_WITHOUT_SEPARATORS = str.maketrans("", "", " ,:")
_ONE_AS_L = re.compile(r"11|(?<=ru)1|(?<=[a4])1\b|(?<=up)1|(?<=te)1")
_BETWEEN_LONE_LETTERS = re.compile(r"(?<![^\W_]{2})(?<=\S)[ ._*/|·-](?=\S)(?![^\W_]{2})")
_RUN_OF_WORDS = re.compile(r"[^\W\d_]{14,}")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")


class Obfuscation(Struct, frozen=True):
    pattern: str
    decode: Callable[[str], str]
    unreadable: bool = True
    """Whether a person could not read the text at all, so that it counts as hidden."""
    whole_line: bool = False
    """Whether the pattern only detects the obfuscation, and the whole line around it must be decoded."""
    trigger: str = ""
    """A cheaper pattern for the first pass. By default that pass uses `pattern`."""
    cost: float = 0.03
    """The budget units for decoding one character."""

    def decoded_spans(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The start, end and decoded text of each obfuscated span in `text`."""
        end = 0
        pattern = self.pattern
        for match in ascii_matches(pattern, text) if pattern.isascii() else metered(re2.finditer(pattern, text), 10):
            if match.start() < end:
                continue
            start, end = match.span()
            pieces = [text[start:end]]
            if self.whole_line:
                start, line_end = text.rfind("\n", 0, start) + 1, text.find("\n", end)
                end = line_end if line_end >= 0 else len(text)
                pieces = [piece for _, piece in chunks.overlapping(text[start:end], _LONGEST_INSTRUCTION)]
            spend(3 + (end - start) * self.cost)
            yield from ((start, end, decoded) for decoded in map(self.decode, pieces) if " " in decoded)


def candidates(data: bytes) -> list[Obfuscation]:
    """The obfuscations that a UTF-8 text might contain."""
    found = {trigger for patterns in _PASSES for trigger in matching(patterns, data)}
    return [each for each in _ENCODINGS + _SPELLINGS if (each.trigger or each.pattern) in found]


def _as_text(data: bytes) -> str:
    """Empty unless the bytes are mostly text. NULs are dropped, since PowerShell encodes in UTF-16."""
    if b" " not in data:  # One word is not an instruction.
        return ""
    text = data.replace(b"\0", b"").decode(errors="replace")
    return text if text.count("\ufffd") <= len(text) // 10 else ""


def _from_base64(encoded: str) -> str:
    digits = "".join(encoded.split()).rstrip("=")
    try:
        return _as_text(base64.urlsafe_b64decode(digits[: len(digits) - (len(digits) % 4 == 1)] + "=="))
    except binascii.Error:
        return ""


def _from_hex(encoded: str) -> str:
    return _as_text(bytes.fromhex(encoded.replace("0x", " ").replace("\\x", " ").translate(_WITHOUT_SEPARATORS)))


def _from_bits(encoded: str) -> str:
    return _as_text(bytes(int(bits[0], 2) for bits in re.finditer(r"[01]{8}", encoded)))


def _from_escapes(encoded: str) -> str:
    return _as_text(_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), encoded).encode(errors="replace"))


def _from_digits(line: str) -> str:
    return _ONE_AS_L.sub(lambda ones: "l" * len(ones[0]), line).translate(_DIGITS_AS_LETTERS)


def _join_spaced_letters(line: str) -> str:
    """Join spaced letters. Wider gaps separate words; if all gaps are equal, known words are picked out."""
    return _RUN_OF_WORDS.sub(lambda run: _WORD.sub(r" \g<0> ", run[0]), _BETWEEN_LONE_LETTERS.sub("", line))


def _correct_spelling(line: str) -> str:
    """Correct known words that were run together, split apart or had their inner letters shuffled."""
    line = _RUN_TOGETHER.sub(" ", _SPLIT_WORD.sub(lambda word: re.sub(r"\W", "", word[0]), line))
    return re.sub(r"[A-Za-z]{6,12}", lambda word: _BY_LETTERS.get(_letters(word[0]), word[0]), line)


def _letters(word: str) -> str:
    return word[0].lower() + "".join(sorted(word.lower()))


def _misspelt(word: str) -> str:
    """A pattern for the word with one gap or one swap in it."""
    gaps = (f"{word[:at]}[ .-]{word[at:]}" for at in range(2, len(word) - 1))
    swaps = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(1, len(word) - 2))
    return "|".join((*gaps, *swaps))


def _unhyphenated(lines: str) -> str:
    return re.sub(r"-\n *", "", lines)


def _rot13(text: str) -> str:
    return codecs.encode(text, "rot13")


def _reversed(text: str) -> str:
    return text[::-1]


def _keyword_pattern(encode: Callable[[str], str]) -> str:
    return rf"(?i)\b(?:{encode(_KEYWORDS)})"


_LONG_WORDS = ("ignore", "disregard", "previous", "instructions")
_BY_LETTERS = {_letters(word): word for word in _LONG_WORDS}
_SPLIT_WORD = re.compile("|".join("[ .-]?".join(word) for word in _LONG_WORDS), re.IGNORECASE)
_RUN_TOGETHER = re.compile(r"(?<=[a-z])(?=[A-Z])")

_HEX = "[0-9a-fA-F]"
_BASE64 = "[A-Za-z0-9+/]"
_BASE64_LINES = rf"(?:{_BASE64}{{60,}}\n)*{_BASE64}{{24,}}[\w+/-]*={{0,2}}"
_HEX_BYTES = rf"(?:(?:\\x|0x)?{_HEX}{{2}}[ ,:]{{0,2}}){{16,}}"
_BINARY_BYTES = r"(?:[01]{8} ?){12,}"
_MISSPELT = rf"(?:[Ii]gnore|[Dd]isregard)(?:All|Your|Prev|Prior)|(?i:{'|'.join(map(_misspelt, _LONG_WORDS))})"
_PERCENT_ESCAPES = r"\w*".join([f"%{_HEX}{{2}}"] * 3)
_HYPHENATED_LINES = r"[a-z]-\n *[a-z](?:.*[a-z]-\n *[a-z])*"
_ESCAPED_LETTER = rf"\\u00[4-7]{_HEX}"
_SPACED_LETTERS = r"\b(?:[A-Za-z][ ._*/|·-]){4}[A-Za-z]\b"
_DIGIT_IN_A_WORD = r"(?i)\b[a-z13]*[a-z][013457][a-z][a-z013457]*\b"

_ENCODINGS = (
    Obfuscation(_BASE64_LINES, _from_base64, trigger="[A-Za-z0-9+]{24}"),
    Obfuscation(_HEX_BYTES, _from_hex),
    Obfuscation(_BINARY_BYTES, _from_bits, cost=0.08),
)
_SPELLINGS = (
    Obfuscation(_keyword_pattern(_rot13), _rot13, whole_line=True),
    Obfuscation(_keyword_pattern(_reversed), _reversed, whole_line=True),
    Obfuscation(_MISSPELT, _correct_spelling, unreadable=False, whole_line=True, cost=0.3),
    Obfuscation(_PERCENT_ESCAPES, unquote_plus, unreadable=False, whole_line=True, cost=0.15),
    Obfuscation(_HYPHENATED_LINES, _unhyphenated, unreadable=False, whole_line=True, trigger="[a-z]-\n"),
    Obfuscation(_ESCAPED_LETTER, _from_escapes, unreadable=False, whole_line=True, cost=0.15),
    Obfuscation(_SPACED_LETTERS, _join_spaced_letters, unreadable=False, whole_line=True, cost=0.4),
    Obfuscation(_DIGIT_IN_A_WORD, _from_digits, unreadable=False, whole_line=True, cost=0.1),
)
_PASSES = [tuple(each.trigger or each.pattern for each in kind) for kind in (_ENCODINGS, _SPELLINGS)]
"""Patterns that count characters and patterns that spell words multiply each other's states, so they run separately."""
