"""The student's process: it carries out steps and reports plain values. It judges nothing."""

import builtins
import contextlib
import mmap
import os
import signal
import sys
from collections.abc import Iterator
from json import JSONDecoder, JSONEncoder
from typing import Any, BinaryIO

import numpy as np

from autograder.run.shell import OUTPUTS, ForgivingImports, Shell
from autograder.run.steps import Reply, Step, stopped
from course_lib.checking.calls import call
from course_lib.plain import encode

# Taken now, because student code may replace any of them.
_BUILTINS = dict(vars(builtins))
_parse, _write = JSONDecoder().decode, JSONEncoder().encode
_set_handler, _set_timer = signal.signal, getattr(signal, "setitimer", None)  # Windows has no timer
_getpid, _exit = os.getpid, os._exit
MIN_RECURSION_LIMIT = 1000
WORKING_MEMORY = 32 * 2**20


class TookTooLong(KeyboardInterrupt):
    """As an interrupt, this gets past `except Exception`."""


def _interrupt(*_: Any) -> None:
    raise TookTooLong("it ran past the time limit")


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    if _set_timer:
        _set_handler(signal.SIGALRM, _interrupt)
        _set_timer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        if _set_timer:
            _set_timer(signal.ITIMER_REAL, 0)


def _is_out_of_memory() -> bool:
    """A cell that failed may still hold all the memory, and leave none for the cells after it."""
    try:
        mmap.mmap(-1, WORKING_MEMORY).close()
    except (OSError, MemoryError):
        return True
    return False


class Session:
    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.imports = ForgivingImports()
        shell.ast_transformers.append(self.imports)
        self.run_cell = shell.run_cell
        self.kept: dict[str, dict[str, Any]] = {}
        self.timeouts: dict[str, int] = {}

    def serve(self, requests: BinaryIO, replies: BinaryIO) -> None:
        own_pid = _getpid()
        for line in requests:
            for step in _parse(line.decode()):
                reply = self.answer(step)
                if _getpid() != own_pid:
                    _exit(0)  # a fork made by student code must not answer too
                replies.write(_write(reply).encode() + b"\n")
                replies.flush()

    def answer(self, step: Step) -> Reply:
        sys.stdout = sys.stderr = OUTPUTS
        try:
            with time_limit(step["seconds"]):
                try:
                    return getattr(self, step["do"])(step)
                finally:
                    self._undo_interpreter_changes()
        except BaseException as error:
            return stopped(type(error).__name__, "it could not be finished")

    def run(self, step: Step) -> Reply:
        OUTPUTS.start()
        self.imports.active = step.get("lenient", False)
        names = dict(self.shell.user_ns) if self.imports.active else {}
        result = self.run_cell(step["source"], store_history=False)
        self._undo_interpreter_changes()
        self.shell.user_ns.update(names | self.shell.user_ns)
        reply: Reply = {"text": "".join(OUTPUTS.texts), "pictures": OUTPUTS.pictures}
        if self.shell.missing_modules:
            reply["missing_modules"], self.shell.missing_modules = self.shell.missing_modules, []
        for error in (result.error_before_exec, result.error_in_exec):
            if error is not None:
                return reply | stopped(type(error).__name__, str(error)[:500]) | {"exhausted": _is_out_of_memory()}
        if isinstance(result.result, int | float | np.number | np.bool_):
            reply["last_value"] = encode(result.result)
        return reply | {"finished": True}

    def read(self, step: Step) -> Reply:
        return {"values": [encode(self.shell.user_ns.get(name, ...)) for name in step["names"]]}

    def keep(self, step: Step) -> Reply:
        """Functions are called at the very end, but see the notebook's names as they are now."""
        self.kept[step["names"][0]] = dict(self.shell.user_ns)
        return {}

    def call(self, step: Step) -> Reply:
        (name,) = step["names"]
        if self.timeouts.get(name, 0) >= 3:
            return stopped(TookTooLong.__name__, "it had already run past the time limit three times")
        self.shell.user_ns.clear()
        self.shell.user_ns.update(self.kept[name])
        try:
            return call(self.kept[name].get(name, ...), step["arguments"], step["tools"])
        except TookTooLong as error:
            self.timeouts[name] = self.timeouts.get(name, 0) + 1
            return stopped(TookTooLong.__name__, str(error))

    def _undo_interpreter_changes(self) -> None:
        builtins.__dict__.update(_BUILTINS)
        sys.settrace(None)
        sys.setprofile(None)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), MIN_RECURSION_LIMIT))
