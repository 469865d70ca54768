"""Writes the prefilter's tables for the built-in scan rules. Run `make prefilter` after changing a rule."""

import msgspec

from cortexd.scan.detection import SIGNATURE_SETS
from cortexd.scan.prefilter import TABLES_FILE, make_table, needs_of, table_key


def tables() -> bytes:
    return msgspec.msgpack.encode({table_key(runs): make_table(runs) for runs in map(needs_of, SIGNATURE_SETS)})


if __name__ == "__main__":
    TABLES_FILE.write_bytes(tables())
