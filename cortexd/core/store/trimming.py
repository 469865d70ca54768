"""Keeping a table within its bound."""

from sqlite3 import Connection


def keep_newest(db: Connection, table: str, rows: int) -> None:
    """For a table whose rows get replaced, so that `number` rises with gaps. `table` is never a user's text."""
    newest_to_drop = f"SELECT number FROM {table} ORDER BY number DESC LIMIT 1 OFFSET ?"
    db.execute(f"DELETE FROM {table} WHERE number <= ({newest_to_drop})", (rows,))
