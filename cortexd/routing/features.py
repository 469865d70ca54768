"""A text as the model sees it: words cut into the pieces of its table, and cues, which are hashed features.

Training and routing share this module, so a change here needs a retrained model.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from cortexd.routing.parsing import ParsedText
from cortexd.text.folding import EMOJI, HAN_AND_KANA, fold, fold_case, is_han_or_kana, without_apostrophes
from cortexd.text.pieces import Pieces, key

CUE_BUCKETS = 1 << 15
# What a long message wants is said near its start or its end.
_END_WIDTH = 300
_LONG_NAME = re.compile(r"[\w.~/\\-]{40,}", re.ASCII)
_WORDS_REMEMBERED = 2_000
_NUMBER = re.compile(r" \d+(?= )")
_TOKEN = re.compile(rf"[{HAN_AND_KANA}]+|[^\W_{HAN_AND_KANA}]+|[{EMOJI}]")
_HAN_OR_KANA = re.compile(f"[{HAN_AND_KANA}]")
_FOLDED_LETTERS = re.compile("[\u00c0-\u024fё]+")


def tokens(text: str) -> list[str]:
    """The model's words. It knows Latin, Cyrillic, Han and kana, and was trained with other scripts left unfolded."""
    lower = without_apostrophes(fold_case(text).replace("’", "'"))
    return _TOKEN.findall(_FOLDED_LETTERS.sub(lambda letters: fold(letters[0]), lower))


def width(text: str) -> int:
    """A length that is comparable across scripts: one Han or kana character says as much as three letters."""
    return len(text) + (0 if text.isascii() else 2 * len(_HAN_OR_KANA.findall(text)))


@dataclass(frozen=True)
class Features:
    """Rows of the table and buckets of cues. `names` has the phrase or the shape behind each row, then each cue."""

    rows: list[int]
    cues: list[int]
    names: list[str]


def features_of(parsed: ParsedText, pieces: Pieces) -> Features:
    """The cues are pairs of words, words, runs of four letters and shapes. In Han and kana a character is a word."""
    text = _LONG_NAME.sub(" path ", parsed.words)  # The many words in one would outweigh the request around it.
    line = f" {' '.join(tokens(text))} "
    words = _words_at_ends(line)
    has_han = not line.isascii() and _HAN_OR_KANA.search(line) is not None
    units = [unit for word in words for unit in (word if is_han_or_kana(word) else [word])] if has_han else words
    pairs = list(pairwise(["^", *units, "$"]))
    cues = {
        bucket: phrase.strip("^$ ")
        for bucket, phrase in zip(_buckets(map(" ".join, pairs)), _phrases(pairs, has_han=has_han), strict=True)
    }
    for unit in units:
        cues |= _spelling(unit)
    length = 1 << min(width(line).bit_length() - 1, 8)
    shapes = {shape: shape for shape in _shapes(parsed)} | {
        f"<length {length}+>": "<short>" if length < 64 else "<long>"
    }
    cues.update(zip(_buckets(shapes), shapes.values(), strict=True))
    cut = [piece for word in words for piece in pieces.cut(word)]
    names = [name for name, _ in cut]
    windows = _phrases(zip(names[:1] + names, names, names[1:] + names[-1:], strict=False), has_han=has_han)
    return Features(rows=[row for _, row in cut], cues=list(cues), names=[*windows, *cues.values()])


def _buckets(cues: Iterable[str]) -> list[int]:
    return [key(cue) % CUE_BUCKETS for cue in cues]


def _phrases(groups: Iterable[tuple[str, ...]], *, has_han: bool) -> Iterable[str]:
    """Each group of names as it is written, without repeats."""
    distinct = map(dict.fromkeys, groups)
    if not has_han:
        return map(" ".join, distinct)
    return [("" if all(map(is_han_or_kana, names)) else " ").join(names) for names in distinct]


def _words_at_ends(line: str) -> list[str]:
    folded = _NUMBER.sub(" 1", line)
    end = _END_WIDTH * len(folded) // width(folded)
    if len(folded) > 2 * end:
        folded = f"{folded[:end]} {folded[-end:]}"
    return folded.split()


@lru_cache(_WORDS_REMEMBERED)
def _spelling(word: str) -> dict[int, str]:
    padded = f"<{word}>"
    runs = [f"#{padded[at : at + 4]}" for at in range(len(padded) - 3)]
    return dict.fromkeys(_buckets([word, *runs]), word)


def _shapes(parsed: ParsedText) -> Iterator[str]:
    yield from (f"<pasted {paste}>" for paste in sorted(parsed.pastes))
    yield "<question>" if parsed.is_question else "<statement>"
