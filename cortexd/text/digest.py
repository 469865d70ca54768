"""The identity of a text: verdicts, trust and "has this changed?" all key on it."""

import hashlib


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
