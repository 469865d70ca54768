"""Text that is piped to a command."""

import sys

from cortexd.errors import BadInputError


def piped_text() -> str:
    """In whichever encoding the other program wrote it, as for a file."""
    from cortexd.core.files import MAX_FILE_BYTES
    from cortexd.text.decoding import NotTextError, decode

    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise BadInputError(f"standard input is larger than {MAX_FILE_BYTES >> 20} MiB; send less")
    try:
        return decode(data).text
    except NotTextError as error:
        raise BadInputError(f"standard input cannot be used, because {error}; pipe text to it") from error
