"""One finding of `cortexd doctor`."""

from enum import StrEnum

from msgspec import Struct


class CheckOutcome(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILURE = "failure"


class DoctorCheck(Struct, frozen=True):
    name: str
    outcome: CheckOutcome
    message: str
    fix: str | None = None


def passed(name: str, message: str) -> DoctorCheck:
    return DoctorCheck(name, CheckOutcome.OK, message)


def warned(name: str, message: str, fix: str) -> DoctorCheck:
    return DoctorCheck(name, CheckOutcome.WARNING, message, fix)


def failed(name: str, message: str, fix: str) -> DoctorCheck:
    return DoctorCheck(name, CheckOutcome.FAILURE, message, fix)
