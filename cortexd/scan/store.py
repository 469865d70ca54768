"""The digests of the contents that the user has read and trusted."""

from datetime import datetime

from msgspec import Struct

from cortexd.core.store import Store, StoreError
from cortexd.errors import BadInputError

MAX_GRANTS = 5_000


class Grant(Struct, frozen=True):
    digest: str
    path: str
    granted_at: datetime


def is_trusted(store: Store, digest: str) -> bool:
    with store.reading() as db:
        return db.execute("SELECT 1 FROM trust WHERE digest = ?", (digest,)).fetchone() is not None


def grants(store: Store) -> list[Grant]:
    """Oldest first. Fails while the store is only in memory, where it could seem to hold none."""
    with store.reading() as db:
        if store.failure:
            raise StoreError(f"what is trusted cannot be read, because {store.failure}")
        rows = db.execute("SELECT digest, path, granted_at FROM trust ORDER BY granted_at").fetchall()
    return [Grant(digest, path, datetime.fromisoformat(granted_at)) for digest, path, granted_at in rows]


def add(store: Store, grant: Grant) -> None:
    """Fails at the limit, since dropping an older grant would redact a file that the user trusted."""
    with store.writing(must_last=True) as db:
        if db.execute("SELECT count(*) FROM trust").fetchone()[0] >= MAX_GRANTS:
            raise BadInputError(
                f"{MAX_GRANTS:,} contents are trusted already; revoke some with `cortexd trust --revoke`"
            )
        db.execute("REPLACE INTO trust VALUES (?, ?, ?)", (grant.digest, grant.path, grant.granted_at.isoformat()))


def remove(store: Store, digest: str) -> None:
    with store.writing(must_last=True) as db:
        db.execute("DELETE FROM trust WHERE digest = ?", (digest,))
