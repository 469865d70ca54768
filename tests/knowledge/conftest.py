import pytest

from tests.knowledge.samples import Wiki


@pytest.fixture
def wiki(machine):
    """An empty folder where the wiki is by default."""
    return Wiki(machine)
