from contextlib import closing

import pytest

from tests.support.hermes import Hermes


@pytest.fixture
def hooks():
    """As in the Hermes that most people run. A test that depends on it runs both ways."""
    return "threaded"


@pytest.fixture
def hermes(machine, hermes_python, hooks):
    with closing(Hermes(machine, hermes_python, hooks)) as hermes:
        yield hermes
