import pytest

from cortexd.scan.scanner import Scanner
from cortexd.scan.settings import ScanSettings


@pytest.fixture(scope="session")
def scan():
    return Scanner(ScanSettings()).scan
