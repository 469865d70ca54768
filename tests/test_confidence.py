from datetime import UTC, datetime, timedelta

import pytest

from cortexd.confidence import Claim, Source, SourceKind, action_for, confidence_of

NOW = datetime(2030, 5, 20, 12, tzinfo=UTC)
LIVE, USER, SESSION, MEMORY, DOCS = Source


def ago(**span):
    return NOW - timedelta(**span)


@pytest.mark.parametrize(
    ("claim", "score"),
    [
        (Claim(SESSION, "x", exchanges_ago=10), 85),
        (Claim(SESSION, "x", exchanges_ago=11), 70),
        (Claim(SESSION, "x", at=ago(days=30)), 85),
        (Claim(MEMORY, "x", at=ago(hours=24)), 75),
        (Claim(MEMORY, "x", at=ago(hours=24, seconds=1)), 65),
        (Claim(MEMORY, "x", at=ago(days=7)), 65),
        (Claim(MEMORY, "x", at=ago(days=7, seconds=1)), 50),
        (Claim(MEMORY, "x", at=ago(days=-2)), 75),
        (Claim(MEMORY, "x", SourceKind.USER, at=ago(days=400), verified=True), 90),
        (Claim(MEMORY, "x", SourceKind.CHECKPOINT, verified=True, current_session=True), 99),
        (Claim(MEMORY, "x", SourceKind.RECOVERY, at=ago(days=2), interrupted=True), 70),
        (Claim(MEMORY, "x", interrupted=True, version_mismatch=True), 75),
        (Claim(DOCS, "x", version_mismatch=True), 65),
        (Claim(DOCS, "x", SourceKind.THIRD_PARTY, deprecated=True), 55),
    ],
)
def test_adjustments_add_to_the_base(claim, score):
    assert confidence_of(claim, NOW) == score


def test_each_action_begins_at_its_threshold():
    assert [action_for(score) for score in (90, 89, 70, 69, 50, 49)] == [
        "act",
        "use",
        "use",
        "verify",
        "verify",
        "discard",
    ]
