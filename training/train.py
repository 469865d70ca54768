"""Train the routing model and write it into the package: `python -m training.train`."""

import argparse
from dataclasses import fields
from pathlib import Path

import numpy as np
import torch

from cortexd.routing.features import tokens
from cortexd.routing.model import MODEL_FILE
from cortexd.routing.parsing import parse_text
from cortexd.text.vectors import VECTORS_FILE, Vectors
from training.examples import HERE, Example, load_examples
from training.fitting import Recipe, fit
from training.table import compress
from training.teacher import distil_vocabulary


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    cache = HERE.parent / "build" / "teacher"
    parser.add_argument("--cache", type=Path, default=cache, help="where the teacher's vectors are kept between runs")
    return parser


def prepare(cache: Path) -> tuple[list[Example], Vectors]:
    torch.set_num_threads(1)  # Sums come out the same on every run.
    examples = load_examples()
    words = {word for example in examples for word in tokens(parse_text(example.text).words)}
    return examples, compress(distil_vocabulary(cache), words)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--output", type=Path, default=HERE.parent / "cortexd", help="the package to write into")
    args = parser.parse_args()
    examples, table = prepare(args.cache)
    np.savez(args.output / "text" / VECTORS_FILE, **{field.name: getattr(table, field.name) for field in fields(table)})
    np.savez(args.output / "routing" / MODEL_FILE, **vars(fit(examples, table, Recipe())))
    print(f"{args.output}: {len(examples)} examples, {len(table.keys)} rows")


if __name__ == "__main__":
    main()
