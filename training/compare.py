"""Compare the approaches by five-fold cross-validation on the examples: `python -m training.compare`.

Each is scored alone, without the rules, and chooses its effort by the router's costs.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import torch
from torch.nn import functional

from cortexd.routing.effort import KINDS, RISKY_KINDS, MessageKind
from cortexd.routing.model import Model, cheapest_effort
from cortexd.routing.network import Network
from cortexd.routing.parsing import parse_text
from cortexd.text.vectors import Vectors, shipped_vectors
from training.examples import Example, load_examples
from training.fitting import Recipe, fit
from training.measure import Outcome, figures
from training.teacher import Teacher

FOLDS = 5
Odds = dict[MessageKind, float]


def with_table(table: Vectors, taught: Sequence[Example], unseen: Sequence[Example]) -> dict[str, list[Odds]]:
    """The halves are fitted apart, so one fit gives each alone, at its full strength, and both together."""
    recipe = Recipe(members=1)
    both = fit(taught, table, recipe)
    networks = {
        "cues alone": _weighted(both, convolution=0, cues=1 / recipe.cue_weight),
        "table alone": _weighted(both, convolution=1 / recipe.convolution_weight, cues=0),
        "table and cues": both,
    }
    readings = [parse_text(example.text) for example in unseen]
    return {
        name: [Model(network, table).predict(parsed).odds for parsed in readings] for name, network in networks.items()
    }


def _weighted(network: Network, convolution: float, cues: float) -> Network:
    return replace(
        network,
        peak_weights=network.peak_weights * convolution,
        mean_weights=network.mean_weights * convolution,
        bias=network.bias * convolution,
        cue_scale=network.cue_scale * cues,
    )


def with_encoder(
    meanings: dict[Example, torch.Tensor], taught: Sequence[Example], unseen: Sequence[Example]
) -> list[Odds]:
    """Logistic regression on the whole teacher's sentence vectors."""
    taught = [example for example in taught if isinstance(example.label, MessageKind)]
    inputs = torch.stack([meanings[example] for example in taught])
    labels = torch.tensor([[*MessageKind].index(example.label) for example in taught])
    torch.manual_seed(0)
    linear = torch.nn.Linear(inputs.shape[1], len(MessageKind))
    optimiser = torch.optim.Adam(linear.parameters(), 0.02, weight_decay=1e-3)
    for _ in range(300):
        optimiser.zero_grad()
        functional.cross_entropy(linear(inputs), labels).backward()
        optimiser.step()
    return [dict(zip(MessageKind, linear(meanings[example]).softmax(-1).tolist(), strict=True)) for example in unseen]


def main() -> None:
    torch.set_num_threads(1)
    examples, table = load_examples(), shipped_vectors()
    vectors = torch.from_numpy(Teacher().embed([parse_text(example.text).words for example in examples]))
    meanings = dict(zip(examples, vectors, strict=True))
    shuffled = random.Random(0).sample(examples, len(examples))
    outcomes = defaultdict(list)
    for fold in range(FOLDS):
        taught = [example for index, example in enumerate(shuffled) if index % FOLDS != fold]
        unseen = [example for example in shuffled[fold::FOLDS] if isinstance(example.label, MessageKind)]
        answers = with_table(table, taught, unseen) | {"whole encoder": with_encoder(meanings, taught, unseen)}
        for name, all_odds in answers.items():
            outcomes[name] += [
                Outcome(
                    e.text, e.language, KINDS[MessageKind(e.label)][0], e.label in RISKY_KINDS, cheapest_effort(odds)
                )
                for e, odds in zip(unseen, all_odds, strict=True)
            ]
    for name, results in outcomes.items():
        print(f"{name:16}", *(f"{figure} {share:.1%} " for figure, share in figures(results).items()))


if __name__ == "__main__":
    main()
