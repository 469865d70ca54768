"""What the terminal, a chat and the report all say of a memory. Commands import this, so it imports nothing."""

NEARLY_FULL = 0.9
"""From this share of its limit on, a file is called nearly full."""
TIDY_REASONS = {"expired": "its date has passed", "finished": "it is finished", "secret": "it holds a secret"}


def vanished(lost: int, had: int, file: str) -> str:
    return f"{lost} of the {had} entries of {file} vanished at once"
