import re
from collections import defaultdict
from pathlib import Path

from cortexd import confidence
from cortexd.resolve.conflicts import RULES
from cortexd.resolve.matrix import MATRIX

PAGE = (Path(__file__).parents[2] / "docs/resolving.md").read_text().replace("`", "")


def table(first_heading):
    """The rows of the table whose first column has this heading."""
    rows = PAGE.split(f"\n| {first_heading} |")[1].split("\n\n")[0].splitlines()[2:]
    return [[cell.strip() for cell in row.strip("|").split("|")] for row in rows]


def test_the_matrix_in_the_docs_is_the_one_in_use():
    alike = defaultdict(list)
    for situation, row in MATRIX.items():
        hops = ", ".join(row.sources) + (f" ({row.pattern.name})" if row.pattern else "")
        alike[f"{row.primary}, {row.fallback}", row.topic, hops].append(situation)

    assert table("Situations") == [[", ".join(situations), *cells] for cells, situations in alike.items()]


def items(heading):
    """The label and the text of each item of the list that follows these words."""
    lines = PAGE.split(heading)[1].split("\n\n")[1].splitlines()
    return [line.removeprefix("- ").split(": ", 1) for line in lines]


def test_the_figures_in_the_docs_are_those_in_use():
    *adjustments, consensus, winner, loser = items("Adjustments add")
    prose = " ".join(PAGE.split())
    bases = (f"{source}{f' ({kind})' if kind else ''} {base}" for (source, kind), base in confidence.BASE.items())

    assert f"The base is: {', '.join(bases)}." in prose
    assert adjustments == [[f"{one.points:+}", one.condition] for one in confidence.ADJUSTMENTS]
    assert [re.findall(r"\d+", cell) for cell in consensus] == [
        [*map(str, confidence.CONSENSUS.values())],
        [*map(str, confidence.CONSENSUS)],
    ]
    assert (int(winner[0]), int(loser[0])) == (confidence.PER_DISSENTING_SOURCE, confidence.PER_WINNING_SOURCE)
    assert all(f"{action} from {lowest}" in prose for action, lowest in confidence.THRESHOLDS.items())


def test_the_conflict_rules_in_the_docs_are_those_in_use():
    assert items("is always discarded") == [[rule.id, rule.ruling] for rule in RULES]
