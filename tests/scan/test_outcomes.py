import pytest

from cortexd.scan.outcomes import Outcome


@pytest.mark.parametrize(("verdict", "outcome"), [("redact", Outcome.LOADED), ("block", Outcome.MOOT)])
def test_a_warning_is_called_loaded_only_if_its_file_is(verdict, outcome):
    assert Outcome.of(verdict, "warning", "override.any") is outcome
