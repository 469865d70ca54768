"""What a context file names that no longer exists."""

from cortexd.drift.judging import DeadReference, find_drift
from cortexd.drift.references import ReferenceKind
from cortexd.drift.tree import Checkout, Loss, Tree

__all__ = ["Checkout", "DeadReference", "Loss", "ReferenceKind", "Tree", "find_drift"]
