"""Is this text safe to load? Verdicts, findings with positions, and the text that may reach the model."""

from cortexd.scan.patterns import drop_surplus_patterns
from cortexd.scan.scanner import Scanner, failed_scan
from cortexd.scan.settings import CustomRule, OnThreat, ScanSettings
from cortexd.scan.verdict import Finding, Scan, Severity, Verdict

__all__ = [
    "CustomRule",
    "Finding",
    "OnThreat",
    "Scan",
    "ScanSettings",
    "Scanner",
    "Severity",
    "Verdict",
    "drop_surplus_patterns",
    "failed_scan",
]
