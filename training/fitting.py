"""Fitting the two halves of the network, each on its own, and adding them up."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from cortexd.routing.effort import KINDS, MessageKind
from cortexd.routing.features import CUE_BUCKETS, features_of
from cortexd.routing.network import Network
from cortexd.routing.parsing import parse_text
from cortexd.text.vectors import Vectors
from training.examples import LABELS, Example
from training.variations import variations

BATCH = 32
VARIATIONS = 9
# Whether two labels compete, and whether they lead to the same effort.
RIVALS = torch.tensor([[type(a) is type(b) for b in LABELS] for a in LABELS])
ALIKE = torch.tensor(
    [[a is b or (type(a) is type(b) is MessageKind and KINDS[a][0] is KINDS[b][0]) for b in LABELS] for a in LABELS]
)


@dataclass(frozen=True)
class Recipe:
    members: int = 5
    filters: int = 128
    epochs: int = 20
    dropout: float = 0.4
    piece_dropout: float = 0.1
    learning_rate: float = 3e-3
    weight_decay: float = 0.05
    convolution_weight: float = 0.6
    cue_weight: float = 0.55


@dataclass(frozen=True)
class Encoded:
    rows: list[int]
    cues: list[int]
    label: int


class Convolution(nn.Module):
    def __init__(self, vectors: torch.Tensor, recipe: Recipe) -> None:
        super().__init__()
        self.vectors, self.recipe = vectors, recipe
        self.filters = nn.Linear(3 * vectors.shape[1], recipe.filters)
        self.output = nn.Linear(2 * recipe.filters, len(LABELS))

    def forward(self, batch: Sequence[Encoded]) -> torch.Tensor:
        longest = max(1, *(len(example.rows) for example in batch))
        rows = torch.tensor([example.rows + [-1] * (longest - len(example.rows)) for example in batch])
        present = (rows >= 0).float()[..., None]
        vectors = self.vectors[rows] * present * (torch.rand_like(present) > self.recipe.piece_dropout)
        padded = functional.pad(vectors, (0, 0, 1, 1))
        active = self.filters(torch.cat([padded[:, :-2], vectors, padded[:, 2:]], -1)).relu() * present
        pooled = torch.cat([active.amax(1), active.sum(1) / present.sum(1).clamp(min=1)], -1)
        return self.output(functional.dropout(pooled, self.recipe.dropout))


def fit(examples: Sequence[Example], table: Vectors, recipe: Recipe) -> Network:
    chance = random.Random(0)
    torch.manual_seed(0)
    rounds = [examples, *(variations(examples, chance) for _ in range(VARIATIONS))]
    encoded = [[_encode(example, table) for example in one_round] for one_round in rounds]
    cues = _fit_cues(encoded, recipe, chance) * recipe.cue_weight
    vectors = torch.from_numpy(table.rows(range(len(table.keys))))
    members = [_fit_convolution(encoded, vectors, recipe, chance) for _ in range(recipe.members)]
    # The members' average is one wider convolution.
    share = recipe.convolution_weight / recipe.members
    outputs = [np.hsplit(member["output.weight"] * share, 2) for member in members]
    cue_scale = np.float32(np.abs(cues).max() / 127 or 1)
    return Network(
        filters=np.vstack([member["filters.weight"] for member in members]),
        filter_bias=np.hstack([member["filters.bias"] for member in members]),
        peak_weights=np.hstack([peak for peak, _ in outputs]),
        mean_weights=np.hstack([mean for _, mean in outputs]),
        cue_weights=(cues / cue_scale).round().astype(np.int8),
        cue_scale=np.array(cue_scale),
        bias=sum(member["output.bias"] for member in members) * share,
    )


def _encode(example: Example, table: Vectors) -> Encoded:
    features = features_of(parse_text(example.text), table.pieces)
    return Encoded(features.rows, features.cues, LABELS.index(example.label))


def _fit_convolution(
    rounds: list[list[Encoded]], vectors: torch.Tensor, recipe: Recipe, chance: random.Random
) -> dict[str, np.ndarray]:
    batches = list(_batches(rounds, recipe.epochs, chance))
    convolution = Convolution(vectors, recipe)
    optimiser = torch.optim.AdamW(convolution.parameters(), weight_decay=recipe.weight_decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, recipe.learning_rate, len(batches), pct_start=0.1)
    for batch in batches:
        optimiser.zero_grad()
        _loss(convolution(batch), batch).backward()
        optimiser.step()
        schedule.step()
    return {name: weights.numpy() for name, weights in convolution.state_dict().items()}


def _fit_cues(rounds: list[list[Encoded]], recipe: Recipe, chance: random.Random) -> np.ndarray:
    weights = nn.EmbeddingBag(CUE_BUCKETS, len(LABELS), mode="sum", sparse=True)
    nn.init.zeros_(weights.weight)
    optimiser = torch.optim.Adagrad(weights.parameters(), lr=0.5)
    with torch.sparse.check_sparse_tensor_invariants(enable=False):
        for batch in _batches(rounds, recipe.epochs // 2, chance):
            counts = torch.tensor([len(example.cues) for example in batch])
            sums = weights(torch.tensor([cue for example in batch for cue in example.cues]), counts.cumsum(0) - counts)
            optimiser.zero_grad()
            _loss(sums / counts.sqrt()[:, None], batch).backward()
            optimiser.step()
    return weights.weight.detach().numpy()


def _batches(rounds: list[list[Encoded]], epochs: int, chance: random.Random) -> Iterator[list[Encoded]]:
    """Texts of about one length go together, which saves padding."""
    for epoch in range(epochs):
        ordered = sorted(rounds[epoch % len(rounds)], key=lambda example: len(example.rows) * chance.uniform(0.6, 1.6))
        batches = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
        yield from chance.sample(batches, len(batches))


def _loss(scores: torch.Tensor, batch: Sequence[Encoded]) -> torch.Tensor:
    """The wrong label is an error, and the wrong effort is a second one."""
    labels = torch.tensor([example.label for example in batch])
    log_odds = scores.masked_fill(~RIVALS[labels], -1e4).log_softmax(-1)
    return functional.nll_loss(log_odds, labels) - log_odds.masked_fill(~ALIKE[labels], -1e4).logsumexp(-1).mean()
