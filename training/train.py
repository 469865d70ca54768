"""Train the routing model on the shipped word vectors, and write it into the package: `python -m training.train`."""

import numpy as np
import torch

from cortexd.routing.model import MODEL_FILE
from cortexd.text.vectors import shipped_vectors
from training.examples import HERE, load_examples
from training.fitting import Recipe, fit


def main() -> None:
    torch.set_num_threads(1)  # Sums come out the same on every run.
    examples, path = load_examples(), HERE.parent / "cortexd" / "routing" / MODEL_FILE
    np.savez(path, **vars(fit(examples, shipped_vectors(), Recipe())))
    print(f"{path}: {len(examples)} examples")


if __name__ == "__main__":
    main()
