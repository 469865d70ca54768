import pytest

from tests.support.knowledge import Wiki


@pytest.fixture
def wiki(machine):
    """An empty folder where the wiki is by default."""
    return Wiki(machine)
