"""Calling a student's function on one input, and noting what happened as plain data."""

import contextlib
import copy
import ctypes
import functools
import io
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any, ParamSpec, TypeVar

import numpy as np

from course_lib.plain import decode, encode

# One of {"returned": data}, {"raised": type, "message": text} and {"borrowed": True}.
# The first may also name an argument that the function "changed".
Call = dict[str, Any]
P = ParamSpec("P")
R = TypeVar("R")

MAX_PRINTED = 1500

_tools_used: set[str] = set()


class TookTooLong(KeyboardInterrupt):
    """As an interrupt, this gets past `except Exception`."""


class Printed(io.TextIOBase):
    """Keeps the start of what a function prints."""

    text = ""

    def write(self, text: str) -> int:
        if len(self.text) <= MAX_PRINTED:
            self.text += text[: MAX_PRINTED + 1]
        return len(text)


@contextlib.contextmanager
def stopped_after(seconds: float) -> Iterator[None]:
    """Raises `TookTooLong` in this thread. Windows has no alarm signal, so a timer does it."""
    thread, error = ctypes.c_ulong(threading.get_ident()), ctypes.py_object(TookTooLong)
    timer = threading.Timer(seconds, ctypes.pythonapi.PyThreadState_SetAsyncExc, [thread, error])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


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


def call(function: Any, arguments: Any, tools: list[str] | None = None, printed: Printed | None = None) -> Call:
    """With a list of `tools`, the function must use no other ready-made tool, and no scikit-learn."""
    if function is ... or function is None:
        return {"returned": encode(...)}
    borrowed = False
    _tools_used.clear()

    def watch(frame: FrameType, event: str, argument: Any) -> None:
        nonlocal borrowed
        if "sklearn" in frame.f_code.co_filename and frame.f_globals.get("__name__", "").startswith("sklearn"):
            borrowed = True

    before = decode(arguments)
    values = copy.deepcopy(before)
    try:
        with contextlib.redirect_stdout(printed or Printed()), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with _tracing(sys.gettrace() if tools is None else watch):
                result = function(*values.values())
            outcome: Call = {"returned": encode(list(result) if isinstance(result, Iterator) else result)}
        if changed := [name for name in before if not _is_same(before[name], values[name])]:
            outcome["changed"] = changed[0]
    except NotImplementedError:
        outcome = {"returned": encode(...)}
    except (Exception, SystemExit) as error:
        outcome = {"raised": type(error).__name__, "message": str(error)[:200] + _where(error, function)}
    return {"borrowed": True} if tools is not None and (borrowed or _tools_used - set(tools)) else outcome


def _where(error: BaseException, function: Any) -> str:
    code = getattr(function, "__code__", None)
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code is code]
    return f" (line {lines[-1]} of its cell)" if lines else ""


def _is_same(old: Any, new: Any) -> bool:
    if isinstance(old, np.ndarray) and old.dtype != object:
        return isinstance(new, np.ndarray) and (old.shape, old.tobytes()) == (new.shape, new.tobytes())
    if isinstance(old, dict):
        return isinstance(new, dict) and old.keys() == new.keys() and all(_is_same(old[key], new[key]) for key in old)
    return repr(encode(old)) == repr(encode(new))  # as text, in which NaN equals NaN
