"""Python values as plain JSON data, and back.

Every answer passes through here before it is judged, in self-check and in grading alike. What comes out
holds no code of the student's, so it cannot, for example, claim to equal anything.
"""

import re
from collections.abc import Iterable, Mapping, MappingView
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from course_lib.tree import Leaf, Split

MAX_ITEMS = 500_000
MAX_NESTING = 100
MAX_TEXT = 10_000


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data."""

    description: str


class TooLarge(Exception):
    pass


def encode(value: Any) -> Any:
    """`value` as JSON data. Anything but a number, text, None or a list becomes {kind: contents}."""
    room = MAX_ITEMS

    def use(count: int) -> None:
        nonlocal room
        room -= count
        if room < 0:
            raise TooLarge

    def each(items: Iterable[Any], nesting: int) -> list[Any]:
        return [one(item, nesting + 1) for item in items]

    def one(item: Any, nesting: int) -> Any:
        use(1)
        kind = type(item)  # exact types: a subclass of float could behave in any way
        if nesting > MAX_NESTING or (kind is str and len(item) > MAX_TEXT):
            raise TooLarge
        if kind is int and item.bit_length() > 1000:
            raise TooLarge
        if item is None or kind in (bool, int, float, str):
            return item
        if item is ...:
            return {"blank": None}
        if isinstance(item, np.floating):
            return float(str(item))  # by its digits, so that a float32 12.67 stays 12.67
        if isinstance(item, np.generic):
            return one(item.item(), nesting + 1)
        if kind is Fraction:
            return {"fraction": each([item.numerator, item.denominator], nesting)}
        if kind is Decimal:
            return {"decimal": one(str(item), nesting)}
        if isinstance(item, Leaf):
            return {"leaf": each([item.prediction, item.note], nesting)}
        if isinstance(item, Split):
            return {"split": each([(item.feature, item.threshold), item.true, item.false, item.note], nesting)}
        if isinstance(item, tuple):
            return {"tuple": each(item, nesting)}
        if isinstance(item, set | frozenset):
            return {"set": each(item, nesting)}
        if isinstance(item, list | range | MappingView):
            return each(item, nesting)  # type: ignore[arg-type]
        if isinstance(item, Mapping):
            return {"dict": each(map(list, item.items()), nesting)}
        if hasattr(kind, "__array__"):
            array = np.asarray(item)
            if array.dtype.kind in "biuf":
                use(array.size)
                return {"array": array.tolist()}
            return {"array": one(array.tolist(), nesting + 1)}
        return {"opaque": f"an object of type {kind.__name__[:40]}"}

    try:
        return one(value, 0)
    except TooLarge:
        return {"opaque": "something too large or too deeply nested to be an answer"}


def decode(data: Any) -> Any:
    """The value that `encode` was given. Data that it cannot have made gives an `Opaque`."""
    try:
        return _decode(data)
    except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError):
        return Opaque("something that could not be read")


def _array(contents: Any) -> np.ndarray:
    array = np.array(contents, dtype=object)
    kinds = set(map(type, array.flat))
    if kinds <= {bool, int, float} or (kinds == {str} and max(map(len, array.flat)) <= 100):
        return np.array(contents)
    return np.array(_decode(contents), dtype=object)


_BUILDERS: dict[str, Any] = {
    "blank": lambda _: ...,
    "fraction": lambda pair: Fraction(int(pair[0]), int(pair[1])),
    "decimal": Decimal,
    "leaf": lambda fields: Leaf(*fields),
    "split": lambda fields: Split(*fields),
    "tuple": tuple,
    "set": set,
    "dict": dict,
    "opaque": lambda description: Opaque(str(description)[:80]),
}


def _decode(data: Any) -> Any:
    if isinstance(data, list):
        return [_decode(item) for item in data]
    if isinstance(data, dict):
        ((kind, contents),) = data.items()
        return _array(contents) if kind == "array" else _BUILDERS[kind](_decode(contents))
    return data


def as_code(value: Any, limit: int | None = None) -> str:
    """`value` as a student would type it, or, with a `limit`, shortened for a message and without float noise."""
    if isinstance(value, Opaque):
        return value.description
    with np.printoptions(legacy="1.25" if np.__version__ >= "2" else False):
        text = f"np.array({value.tolist()!r})" if isinstance(value, np.ndarray) else repr(value)
    if limit is None:
        return text
    text = re.sub(r"\d+\.\d{14,}", lambda digits: repr(float(f"{float(digits[0]):.13g}")), text)
    return text if len(text) <= limit else text[:limit] + " ..."
