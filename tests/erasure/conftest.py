from tests.support.memory import cortexd, memory

__all__ = ["cortexd", "memory"]
