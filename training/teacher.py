"""What the pretrained encoder knows about each common word, and each piece of a word, on its own."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
import wordfreq
from transformers import AutoModel, AutoTokenizer

from cortexd.routing.features import tokens
from cortexd.text.folding import is_han_or_kana
from cortexd.text.pieces import key

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WORD_START = "▁"
# The teacher spells most words in several pieces, whose meanings do not add up to the word's.
COMMON_WORDS = {"en": 30_000, "es": 20_000, "pt": 20_000, "fr": 20_000, "de": 20_000, "ru": 30_000, "zh": 15_000}
COMMON_PIECES = 50_000
RAREST_SCORE_IN_OTHER_SCRIPTS = -12.5
BATCH = 256


@dataclass(frozen=True)
class Vocabulary:
    """Folded pieces, with a space before those that start a word; their log probabilities; their meanings."""

    pieces: np.ndarray
    scores: np.ndarray
    vectors: np.ndarray

    def take(self, rows: np.ndarray) -> "Vocabulary":
        return Vocabulary(self.pieces[rows], self.scores[rows], self.vectors[rows])


class Teacher:
    def __init__(self) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(TEACHER)
        self._encoder = AutoModel.from_pretrained(TEACHER).eval()

    def pieces(self) -> Vocabulary:
        """Commonest first. Spellings that fold to the same piece become one, with the meaning of the commonest."""
        entries = json.loads(self._tokenizer.backend_tokenizer.to_str())["model"]["vocab"]
        chosen: dict[str, tuple[int, float]] = {}
        for token, (spelling, score) in sorted(enumerate(entries), key=lambda entry: -entry[1][1]):
            if (piece := _piece(spelling)) and (_is_main_script(piece) or score > RAREST_SCORE_IN_OTHER_SCRIPTS):
                chosen.setdefault(piece, (token, score))
        first, last = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
        vectors = self._encode([[first, token, last] for token, _ in chosen.values()])
        return Vocabulary(np.array([*chosen]), np.array([score for _, score in chosen.values()], np.float32), vectors)

    def words(self, words: dict[str, tuple[str, float]]) -> Vocabulary:
        spellings, scores = zip(*words.values(), strict=True)
        return Vocabulary(np.array([*words]), np.array(scores, np.float32), self.embed(spellings))

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        return self._encode(self._tokenizer(list(texts), truncation=True, max_length=96)["input_ids"])

    @torch.inference_mode()
    def _encode(self, rows: list[list[int]]) -> np.ndarray:
        vectors = np.empty((len(rows), self._encoder.config.hidden_size), np.float32)
        for length in set(map(len, rows)):  # Rows of one length need no padding.
            alike = [index for index, row in enumerate(rows) if len(row) == length]
            for start in range(0, len(alike), BATCH):
                batch = alike[start : start + BATCH]
                states = self._encoder(torch.tensor([rows[index] for index in batch])).last_hidden_state
                vectors[batch] = states.mean(1).numpy()
        return vectors


def distil_vocabulary(cache: Path) -> Vocabulary:
    """The rows of the model's table, in the order of their keys. They do not depend on the examples."""
    common = _common_words()
    pieces = _cached(cache / "pieces.npz", lambda: Teacher().pieces())
    known = set(pieces.pieces.tolist())
    words = _cached(cache / "words.npz", lambda: Teacher().words({w: common[w] for w in common if w not in known}))
    wanted = [
        rank < COMMON_PIECES or piece in common or len(piece.strip()) == 1 or is_han_or_kana(piece)
        for rank, piece in enumerate(pieces.pieces.tolist())
    ]
    pieces = pieces.take(np.flatnonzero(wanted))
    joined = Vocabulary(*map(np.concatenate, zip(vars(pieces).values(), vars(words).values(), strict=True)))
    return joined.take(np.unique([key(piece) for piece in joined.pieces], return_index=True)[1])


def _common_words() -> dict[str, tuple[str, float]]:
    """Each word as a piece, with its commonest spelling and that spelling's log probability."""
    words: dict[str, tuple[str, float]] = {}
    for language, count in COMMON_WORDS.items():
        frequencies = wordfreq.get_frequency_dict(language)
        for spelling in wordfreq.top_n_list(language, count):
            folded, score = " ".join(tokens(spelling)), math.log(frequencies[spelling])
            piece = folded if is_han_or_kana(folded) else f" {folded}"
            if folded.isalpha() and (piece not in words or score > words[piece][1]):
                words[piece] = (spelling, score)
    return words


def _cached(path: Path, encode: Callable[[], Vocabulary]) -> Vocabulary:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez(path, **vars(encode()))
    with np.load(path) as stored:
        return Vocabulary(**stored)


def _piece(spelling: str) -> str | None:
    letters = spelling.removeprefix(WORD_START)
    folded = " ".join(tokens(letters))
    if not folded or " " in folded or len(folded) < len(letters) or (folded.isdigit() and len(folded) > 1):
        return None
    return f" {folded}" if spelling.startswith(WORD_START) else folded


def _is_main_script(piece: str) -> bool:
    """Latin, Cyrillic, kana, Han and emoji."""
    return all(c.isascii() or "а" <= c <= "я" or "\u2600" <= c <= "\u9fff" or c >= "\U0001f000" for c in piece)
