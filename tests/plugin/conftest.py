from contextlib import closing

import pytest

from tests.support.hermes import Hermes


@pytest.fixture
def hermes(machine, hermes_python):
    with closing(Hermes(machine, hermes_python)) as hermes:
        yield hermes
