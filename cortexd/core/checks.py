"""One finding of `cortexd doctor`."""

from enum import StrEnum

from msgspec import Struct


class Outcome(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILURE = "failure"


class Check(Struct, frozen=True):
    name: str
    outcome: Outcome
    message: str
    fix: str | None = None


def passed(name: str, message: str) -> Check:
    return Check(name, Outcome.OK, message)


def warned(name: str, message: str, fix: str) -> Check:
    return Check(name, Outcome.WARNING, message, fix)


def failed(name: str, message: str, fix: str) -> Check:
    return Check(name, Outcome.FAILURE, message, fix)
