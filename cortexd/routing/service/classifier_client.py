"""One exchange with the classifier's endpoint. The key goes to that address alone: no proxy, no redirect."""

import asyncio
import os

import aiohttp

from cortexd.routing.classifier_protocol import ClassifierError

MAX_REPLY_BYTES = 2**18


def post(url: str, key: str, body: bytes, seconds: float) -> bytes:
    """Raises `TimeoutError` or `ClassifierError`. `seconds` covers it all, even a reply that trickles."""
    if not (key.isascii() and key.isprintable()):
        raise ClassifierError("has a key with characters that a header cannot carry")
    try:
        return asyncio.run(asyncio.wait_for(_post(url, key, body), seconds))
    except TimeoutError:
        raise
    except aiohttp.ClientSSLError:
        raise ClassifierError("failed the TLS handshake, or has a certificate that is not trusted") from None
    except aiohttp.ClientConnectorError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "its host is unknown"
        raise ClassifierError(f"cannot be reached ({cause.lower()})") from None
    except (ValueError, aiohttp.NonHttpUrlClientError):
        raise ClassifierError("has a URL that cannot be used; it takes the form http://host:port/path") from None
    except (aiohttp.ClientError, OSError):
        raise ClassifierError("broke off, or does not speak HTTP") from None


async def _post(url: str, key: str, body: bytes) -> bytes:
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
    async with (
        aiohttp.ClientSession(trust_env=False) as session,
        session.post(url, data=body, headers=headers, allow_redirects=False) as response,
    ):
        if response.status in (401, 403) and not key:
            raise ClassifierError(
                f"answered with HTTP {response.status} and was sent no key; "
                "set CODEX_PROXY_API_KEY or semantic_classifier_api_key"
            )
        if response.status >= 300:
            redirect = ", a redirect, which is never followed" if response.status < 400 else ""
            raise ClassifierError(f"answered with HTTP {response.status}{redirect}")
        reply = bytearray()
        async for chunk in response.content.iter_any():
            reply += chunk
            if len(reply) > MAX_REPLY_BYTES:
                raise ClassifierError(f"sent more than {MAX_REPLY_BYTES // 1024} KiB")
        return bytes(reply)
