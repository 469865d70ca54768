"""The table of totals: one row for each day, model and effort. It names no session and holds no text."""

from datetime import date
from pathlib import Path

from msgspec import json

from cortexd.core.store import Store, decoded, keep_newest
from cortexd.usage.totals import Totals, UsageRow

MAX_ROWS = 10_000

_KEY = "home = ? AND day = ? AND model = ? AND effort = ?"


def add_row(store: Store, home: Path, row: UsageRow) -> None:
    key = (str(home), row.day.isoformat(), row.model, row.effort)
    with store.writing() as db:
        found = db.execute(f"SELECT record FROM usage_totals WHERE {_KEY}", key).fetchone()
        totals = ((found and decoded(found[0], Totals)) or Totals()) + row.totals
        db.execute(f"DELETE FROM usage_totals WHERE {_KEY}", key)
        query = "INSERT INTO usage_totals (home, day, model, effort, record) VALUES (?, ?, ?, ?, ?)"
        db.execute(query, (*key, json.encode(totals)))
        if not found:
            keep_newest(db, "usage_totals", MAX_ROWS)


def load_rows(store: Store, home: Path, first: date) -> list[UsageRow]:
    with store.reading() as db:
        query = "SELECT day, model, effort, record FROM usage_totals WHERE home = ? AND day >= ? AND date(day) = day"
        found = db.execute(query, (str(home), first.isoformat())).fetchall()
    return [
        UsageRow(date.fromisoformat(day), model, effort, totals)
        for day, model, effort, record in found
        if (totals := decoded(record, Totals))
    ]
