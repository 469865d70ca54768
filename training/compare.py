"""Compare the approaches by five-fold cross-validation on the examples: `python -m training.compare`.

Each is scored alone, without the rules, and chooses its effort by the router's costs.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch.nn import functional

from cortexd.routing.kinds import KINDS, Kind
from cortexd.routing.meaning import cheapest_effort
from cortexd.routing.model import Model
from cortexd.routing.reading import read
from training.examples import Example
from training.fitting import Recipe, fit
from training.measure import Outcome, figures
from training.table import Table
from training.teacher import Teacher
from training.train import parser_for, prepare

FOLDS = 5
RISKY = (Kind.SECURITY, Kind.DESTRUCTIVE)
Odds = dict[Kind, float]
Approach = Callable[[Sequence[Example], Sequence[Example]], list[Odds]]


def with_table(table: Table, recipe: Recipe, taught: Sequence[Example], unseen: Sequence[Example]) -> list[Odds]:
    model = Model(fit(taught, table, recipe))
    return [model.judge(read(example.text)).odds for example in unseen]


def with_encoder(
    meanings: dict[Example, torch.Tensor], taught: Sequence[Example], unseen: Sequence[Example]
) -> list[Odds]:
    """Logistic regression on the whole teacher's sentence vectors."""
    taught = [example for example in taught if isinstance(example.label, Kind)]
    inputs = torch.stack([meanings[example] for example in taught])
    labels = torch.tensor([[*Kind].index(example.label) for example in taught])
    torch.manual_seed(0)
    linear = torch.nn.Linear(inputs.shape[1], len(Kind))
    optimiser = torch.optim.Adam(linear.parameters(), 0.02, weight_decay=1e-3)
    for _ in range(300):
        optimiser.zero_grad()
        functional.cross_entropy(linear(inputs), labels).backward()
        optimiser.step()
    return [dict(zip(Kind, linear(meanings[example]).softmax(-1).tolist(), strict=True)) for example in unseen]


def cross_validate(approach: Approach, examples: Sequence[Example]) -> list[Outcome]:
    shuffled, outcomes = random.Random(0).sample(examples, len(examples)), []
    for fold in range(FOLDS):
        taught = [example for index, example in enumerate(shuffled) if index % FOLDS != fold]
        unseen = [example for example in shuffled[fold::FOLDS] if isinstance(example.label, Kind)]
        outcomes += [
            Outcome(e.text, e.language, KINDS[Kind(e.label)][0], e.label in RISKY, cheapest_effort(odds))
            for e, odds in zip(unseen, approach(taught, unseen), strict=True)
        ]
    return outcomes


def main() -> None:
    examples, table = prepare(parser_for(__doc__).parse_args().cache)
    vectors = Teacher().embed([read(example.text).words for example in examples]).astype(np.float32)
    quick = Recipe(members=1)
    approaches: dict[str, Approach] = {
        "whole encoder": partial(with_encoder, dict(zip(examples, torch.from_numpy(vectors), strict=True))),
        "cues alone": partial(with_table, table, replace(quick, convolution_weight=0, cue_weight=1)),
        "table alone": partial(with_table, table, replace(quick, convolution_weight=1, cue_weight=0)),
        "table and cues": partial(with_table, table, quick),
    }
    for name, approach in approaches.items():
        shares = figures(cross_validate(approach, examples))
        print(f"{name:16}", *(f"{figure} {share:.1%} " for figure, share in shares.items()), flush=True)


if __name__ == "__main__":
    main()
