import pytest

from cortexd.scan import Scanner, ScanSettings


@pytest.fixture(scope="session")
def scan():
    return Scanner(ScanSettings()).scan
