"""How hard the model thinks."""

from enum import StrEnum


class Effort(StrEnum):
    """Ordered from least to most, not by the alphabet. Any case is accepted, and `ultra` means `max`."""

    NONE = "none"
    MINIMAL = "minimal"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    XHIGH = "xhigh"
    MAX = "max"

    @classmethod
    def _missing_(cls, value: object) -> "Effort | None":
        name = value.strip().upper() if isinstance(value, str) else ""
        return cls.MAX if name == "ULTRA" else cls.__members__.get(name)

    def __lt__(self, other: str) -> bool:
        return _RANK[self] < _RANK[other]

    def __le__(self, other: str) -> bool:
        return _RANK[self] <= _RANK[other]

    def __gt__(self, other: str) -> bool:
        return _RANK[self] > _RANK[other]

    def __ge__(self, other: str) -> bool:
        return _RANK[self] >= _RANK[other]


_RANK: dict[str, int] = {effort: rank for rank, effort in enumerate(Effort)}
