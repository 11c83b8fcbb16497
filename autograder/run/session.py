"""The student's process: it carries out requests and reports plain values. It judges nothing."""

import builtins
import contextlib
import mmap
import os
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from json import JSONDecoder, JSONEncoder
from typing import Any, BinaryIO

import numpy as np

from autograder.run.checks import Checks
from autograder.run.protocol import Reply, Request, stopped
from autograder.run.shell import OUTPUTS, ForgivingImports, Shell
from course_lib.checking.calls import TookTooLong, call
from course_lib.checking.functions import OUT_OF_TIME
from course_lib.plain import encode

# Taken now, because student code may replace any of them.
_BUILTINS = dict(vars(builtins))
_parse, _write = JSONDecoder().decode, JSONEncoder().encode
_set_handler, _set_timer = signal.signal, getattr(signal, "setitimer", None)  # Windows has no timer
_getpid, _exit = os.getpid, os._exit
MIN_RECURSION_LIMIT = 1000
WORKING_MEMORY = 32 * 2**20
MAX_TIMEOUTS = 3  # of one function, before its other inputs are given up


def _interrupt(*_: Any) -> None:
    raise TookTooLong("it ran past the time limit")


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Of processor time, which a busy machine does not use up. The watchdog sends the same signal to a sleeper."""
    if _set_timer:
        _set_handler(signal.SIGPROF, _interrupt)
        _set_timer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        if _set_timer:
            _set_timer(signal.ITIMER_PROF, 0)


def _is_out_of_memory() -> bool:
    """A cell that failed may still hold all the memory, and leave none for the cells after it."""
    try:
        mmap.mmap(-1, WORKING_MEMORY).close()
    except (OSError, MemoryError):
        return True
    return False


class Session:
    def __init__(self, shell: Shell, checks: Checks) -> None:
        self.shell, self.checks = shell, checks
        self.imports = ForgivingImports()
        shell.ast_transformers.append(self.imports)
        self.run_cell = shell.run_cell
        self.thawed: tuple[str, Any] = ("", None)  # the exercise whose function was called last, and that function
        self.timeouts: Counter[str] = Counter()

    def serve(self, incoming: BinaryIO, replies: BinaryIO) -> None:
        own_pid = _getpid()
        for line in incoming:
            for request in _parse(line.decode()):
                reply = self.answer(request) | self.checks.news()
                if _getpid() != own_pid:
                    _exit(0)  # a fork made by student code must not answer too
                replies.write(_write(reply).encode() + b"\n")
                replies.flush()

    def answer(self, request: Request) -> Reply:
        sys.stdout, sys.stderr = OUTPUTS, self.shell.errors
        try:
            with time_limit(request["seconds"]):
                try:
                    return getattr(self, request["do"])(request)
                finally:
                    self._undo_interpreter_changes()
        except BaseException as error:
            return stopped(type(error).__name__, "it could not be finished")

    def begin(self, request: Request) -> Reply:
        self.checks.names_shown = request["names"]
        return {}

    def run(self, request: Request) -> Reply:
        OUTPUTS.start()
        self.shell.start_cell(request.get("students", False), request.get("carry_on", False))
        self.imports.active = request.get("lenient", False)
        names = dict(self.shell.user_ns) if self.imports.active else {}
        result = self.run_cell(request["source"], store_history=False)
        self._undo_interpreter_changes()
        self.shell.user_ns.update(names | self.shell.user_ns)
        reply: Reply = {"text": "".join(OUTPUTS.texts), "pictures": OUTPUTS.pictures}
        if self.shell.missing_modules:
            reply["missing_modules"], self.shell.missing_modules = self.shell.missing_modules, []
        if self.shell.errors.complaint():
            reply["complained"] = True
        for error in (result.error_before_exec, *self.shell.passed_over, result.error_in_exec):
            if error is not None:
                return reply | stopped(type(error).__name__, str(error)[:500]) | {"exhausted": _is_out_of_memory()}
        if isinstance(result.result, int | float | np.number | np.bool_):
            reply["last_value"] = encode(result.result)
        return reply | {"finished": True}

    def skip(self, request: Request) -> Reply:
        return {}

    def check(self, request: Request) -> Reply:
        self.checks.note_variables("check", request["exercise"], self.shell.user_ns)
        return {}

    def end(self, request: Request) -> Reply:
        self.checks.note_unsettled("end", self.shell.user_ns)
        return {"name": self.checks.name()}

    def call(self, request: Request) -> Reply:
        exercise = request["exercise"]
        if self.timeouts[exercise] >= MAX_TIMEOUTS:
            return stopped(OUT_OF_TIME, "it had already run past the time limit several times")
        try:
            return self._call_first_attempt(exercise, request["arguments"])
        except TookTooLong as error:
            self.timeouts[exercise] += 1
            return stopped(OUT_OF_TIME, str(error))

    def _call_first_attempt(self, exercise: str, arguments: Any) -> Reply:
        """The function that was last checked, or, if that was still the blank, the one that the notebook ended with."""
        blank = {"returned": encode(...)}
        kept = self.checks.functions[exercise]
        for moment in [moment for moment in ("check", "table", "end") if moment in kept]:
            if self.thawed[0] != exercise:
                self.thawed = exercise, kept[moment].thawed(self.shell.user_ns)
            reply = call(self.thawed[1], arguments, self.checks.sheets[exercise]["function"]["tools"])
            if reply != blank or len(kept) == 1:
                self.checks.functions[exercise] = {moment: kept[moment]}
                return reply
            del kept[moment]
            self.thawed = "", None
        return blank

    def _undo_interpreter_changes(self) -> None:
        builtins.__dict__.update(_BUILTINS)
        sys.settrace(None)
        sys.setprofile(None)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), MIN_RECURSION_LIMIT))
