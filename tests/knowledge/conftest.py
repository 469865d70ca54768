from tests.wiki.conftest import wiki

__all__ = ["wiki"]
