"""Sealing a value so that it opens only for someone who can already name its lock.

A key seals each right and mistaken value under a coarse form of that same value. Self-check can then
recognise an answer, and nobody can read one off. Trying many candidates does work, as it does in self-check.
"""

import base64
import hashlib
import json
from typing import Any

Sealed = dict[str, list[str]]


def _label(lock: list[Any]) -> str:
    return hashlib.sha256(json.dumps(["label", lock]).encode()).hexdigest()[:12]


def _mask(lock: list[Any], place: int, data: bytes) -> bytes:
    pad = hashlib.shake_256(json.dumps([place, lock]).encode()).digest(len(data))
    return (int.from_bytes(data, "big") ^ int.from_bytes(pad, "big")).to_bytes(len(data), "big")


def seal(sealed: Sealed, lock: list[Any], value: Any) -> None:
    entries = sealed.setdefault(_label(lock), [])
    data = json.dumps(value, separators=(",", ":")).encode()
    entries.append(base64.b64encode(_mask(lock, len(entries), data)).decode())


def unseal(sealed: Sealed, lock: list[Any]) -> list[Any]:
    entries = sealed.get(_label(lock), [])
    return [json.loads(_mask(lock, place, base64.b64decode(entry))) for place, entry in enumerate(entries)]
