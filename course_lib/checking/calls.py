"""Calling a student's function on one input, and noting what happened as plain data."""

import contextlib
import functools
import io
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any, ParamSpec, TypeVar

from course_lib.plain import decode, encode

Call = dict[str, Any]  # one of {"returned": data}, {"raised": type, "message": text}, {"borrowed": True}
P = ParamSpec("P")
R = TypeVar("R")

_tools_used: set[str] = set()


@contextlib.contextmanager
def _tracing(tracer: Any) -> Iterator[None]:
    previous = sys.gettrace()
    sys.settrace(tracer)
    try:
        yield
    finally:
        sys.settrace(previous)


def provided(function: Callable[P, R]) -> Callable[P, R]:
    """Marks a ready-made tool. A from-scratch exercise may allow it by name, though scikit-learn is inside it."""

    @functools.wraps(function)
    def untraced(*args: P.args, **kwargs: P.kwargs) -> R:
        _tools_used.add(function.__name__)
        with _tracing(None):
            return function(*args, **kwargs)

    return untraced


def call(function: Any, arguments: Any, tools: list[str] | None = None) -> Call:
    """With a list of `tools`, the function must use no other ready-made tool, and no scikit-learn."""
    if function is ... or function is None:
        return {"returned": encode(...)}
    borrowed = False
    _tools_used.clear()

    def watch(frame: FrameType, event: str, argument: Any) -> None:
        nonlocal borrowed
        if "sklearn" in frame.f_code.co_filename and frame.f_globals.get("__name__", "").startswith("sklearn"):
            borrowed = True

    values = decode(arguments).values()  # a fresh copy, which the function may change
    try:
        with contextlib.redirect_stdout(_Discard()), warnings.catch_warnings(action="ignore"):
            with _tracing(sys.gettrace() if tools is None else watch):
                result = function(*values)
            outcome: Call = {"returned": encode(list(result) if isinstance(result, Iterator) else result)}
    except NotImplementedError:
        outcome = {"returned": encode(...)}
    except (Exception, SystemExit) as error:
        outcome = {"raised": type(error).__name__, "message": str(error)[:200] + _where(error, function)}
    return {"borrowed": True} if tools is not None and (borrowed or _tools_used - set(tools)) else outcome


def _where(error: BaseException, function: Any) -> str:
    code = getattr(function, "__code__", None)
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code is code]
    return f" (line {lines[-1]} of its cell)" if lines else ""


class _Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)
