"""Recording the changes made to an in-memory copy of the store, and applying them to the file later.

Triggers record the net change to each row, whatever the statements were. If another process has changed the same row
in the file meanwhile, its version stays.
"""

from sqlite3 import Connection

from cortexd.core.store.connection import tables


def track_changes(copy: Connection) -> None:
    copy.execute("PRAGMA recursive_triggers = ON")  # Or REPLACE would delete a row unnoticed.
    for table in tables(copy):
        added, removed = f'"added_{table}"', f'"removed_{table}"'
        old = ", ".join(f'OLD."{column}"' for column in _columns(copy, table))
        is_original = f"NOT EXISTS (SELECT 1 FROM {added} WHERE row = OLD.rowid)"
        copy.executescript(f"""
            CREATE TEMP TABLE {added} (row INTEGER PRIMARY KEY, is_new);
            CREATE TEMP TABLE {removed} AS SELECT * FROM "{table}" WHERE 0;
            CREATE TEMP TRIGGER "insert_{table}" AFTER INSERT ON "{table}" BEGIN
                INSERT INTO {added} VALUES (NEW.rowid, 1);
            END;
            CREATE TEMP TRIGGER "delete_{table}" AFTER DELETE ON "{table}" BEGIN
                INSERT INTO {removed} SELECT {old} WHERE {is_original};
                DELETE FROM {added} WHERE row = OLD.rowid;
            END;
            CREATE TEMP TRIGGER "update_{table}" AFTER UPDATE ON "{table}" WHEN {is_original} BEGIN
                INSERT INTO {removed} SELECT {old};
                INSERT INTO {added} VALUES (NEW.rowid, 0);
            END;
        """)


def apply_changes(copy: Connection, target: Connection) -> None:
    """Call it inside a transaction on `target`. New rows are numbered after those that it has."""
    for table in tables(copy):
        columns = _columns(copy, table)
        is_same = " AND ".join(f'"{column}" IS ?' for column in columns)
        target.executemany(f'DELETE FROM "{table}" WHERE {is_same}', copy.execute(f'SELECT * FROM "removed_{table}"'))
        values = ", ".join(
            "CASE WHEN is_new THEN NULL ELSE number END" if column == "number" else f'kept."{column}"'
            for column in columns
        )
        query = f'SELECT {values} FROM "added_{table}" CROSS JOIN "{table}" kept ON kept.rowid = row ORDER BY row'
        places = ", ".join("?" * len(columns))
        target.executemany(f'INSERT OR IGNORE INTO "{table}" VALUES ({places})', copy.execute(query))


def _columns(db: Connection, table: str) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))]
