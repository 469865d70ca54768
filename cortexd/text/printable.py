"""Text from users and files, made safe to put on one line of a terminal, a log or a prompt."""

# Emoji sequences and Persian and Indic words need the joiners.
_KEPT = "\u200c\u200d\u00a0\u202f\u3000"


def printable(text: object) -> str:
    """`text` with line breaks, escape codes and invisible characters spelt out."""
    line = str(text)
    if line.isprintable():
        return line
    return "".join(char if char.isprintable() or char in _KEPT else ascii(char)[1:-1] for char in line)
