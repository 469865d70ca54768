import re
from pathlib import Path

from cortexd.resolve.matrix import MATRIX
from cortexd.resolve.weighing import scoring
from cortexd.resolve.weighing.conflicts import RULES

HERE = Path(__file__).parent
PAGE = (HERE.parent.parent / "docs/resolving.md").read_text()


def table(first_heading):
    """The rows of the table whose first column has this heading."""
    rows = PAGE.split(f"\n| {first_heading} |")[1].split("\n\n")[0].splitlines()[2:]
    return [[cell.strip(" `") for cell in row.strip("|").split("|")] for row in rows]


def test_the_matrix_and_patterns_in_the_docs_are_those_in_use():
    assert table("Situation") == [
        [situation, row.example, row.primary, row.fallback, row.topic, row.pattern.name if row.pattern else ""]
        for situation, row in MATRIX.items()
    ]
    patterns = {row.pattern.name: ", ".join(row.pattern.sources) for row in MATRIX.values() if row.pattern}
    assert dict(table("Pattern")) == patterns


def test_the_figures_in_the_docs_are_those_in_use():
    *adjustments, winner, loser = table("Adjustment")

    assert table("Claim") == [[source, kind or "", str(base)] for (source, kind), base in scoring.BASE.items()]
    assert adjustments == [
        *([one.condition, f"{one.points:+}"] for one in scoring.ADJUSTMENTS),
        *([f"{count} independent sources agree", f"{points:+}"] for count, points in scoring.CONSENSUS.items()),
    ]
    assert (int(winner[1]), int(loser[1])) == (scoring.PER_DISSENTING_SOURCE, scoring.PER_WINNING_SOURCE)
    assert {action: int(lowest) for action, lowest, _ in table("Action")} == scoring.THRESHOLDS


def test_the_conflict_rules_in_the_docs_are_those_in_use():
    assert table("Conflict") == [[rule.id, rule.ruling] for rule in RULES]


def test_every_rule_in_the_docs_names_a_test_that_exists():
    tests = {name for path in HERE.glob("test_*.py") for name in re.findall(r"def (test_\w+)", path.read_text())}
    named = {test for _, _, test in table("Rule")}

    assert named
    assert named <= tests
