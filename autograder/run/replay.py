"""Talking a student's process through a notebook's requests, as many times as it takes to get past fatal ones."""

import contextlib
import time

from more_itertools import split_before

from autograder.basics.errors import CourseError, Unusable
from autograder.basics.files import as_json, from_json
from autograder.run.launching import StudentProcess
from autograder.run.protocol import MAX_REPLY_BYTES, Limits, Reply, Request, stopped
from autograder.run.watchdog import ENDED, TOO_LARGE, TOO_SLOW, Watchdog
from course_lib.checking.functions import OUT_OF_TIME

MAX_BYTES_BACK = 64 * 2**20


class Replay:
    def __init__(self, requests: list[Request], limits: Limits, give_up: float) -> None:
        self.requests, self.limits, self.give_up = requests, limits, give_up
        self.replies: dict[int, Reply] = {}  # the first for each request: a later one may have seen hidden inputs
        self.fatal: set[int] = set()
        self.suspected: set[int] = set()
        self.one_at_a_time = False
        self.room = MAX_BYTES_BACK

    def is_finished(self) -> bool:
        return len(self.replies) == len(self.requests)

    def play(self, process: StudentProcess, watchdog: Watchdog) -> None:
        if (greeting := _parsed(process.replies.readline())) != {}:
            reason = greeting["fault"] if greeting else "it ended at once"
            raise CourseError(f"The process that runs student code could not start: {reason}.")
        self.room = MAX_BYTES_BACK
        for batch in self._batches():
            _send(process, [self.requests[number] for number in batch])
            for number in batch:
                reply = self._receive(process, watchdog, self.requests[number])
                offence = watchdog.offence() if self.one_at_a_time else ""
                offence = TOO_LARGE if reply and reply.get("exhausted") else offence
                if reply is None or offence:
                    self._blame(number, watchdog.reason or offence or ENDED)
                    return
                self.replies.setdefault(number, reply)

    def _batches(self) -> list[list[int]]:
        # Calls leave nothing behind that a later request needs.
        todo = [
            n
            for n, request in enumerate(self.requests)
            if n not in (self.replies if request["do"] == "call" else self.fatal)
        ]
        if self.one_at_a_time:
            return [[number] for number in todo]
        first_secret = next((number for number in todo if self.requests[number].get("secret")), None)
        return list(split_before(todo, lambda number: number == first_secret))

    def _receive(self, process: StudentProcess, watchdog: Watchdog, request: Request) -> Reply | None:
        if time.monotonic() > self.give_up:
            raise Unusable(f"its code was still running after {self.limits.submission_seconds:g} seconds")
        watchdog.allow(request["seconds"])
        line = process.replies.readline(min(self.room, MAX_REPLY_BYTES))
        self.room -= len(line)
        return _parsed(line)

    def _blame(self, number: int, reason: str) -> None:
        if reason == ENDED and number not in self.suspected:  # something outside may have killed it, so try again
            self.suspected.add(number)
        elif reason in (ENDED, TOO_SLOW, TOO_LARGE) or self.one_at_a_time:
            self.fatal.add(number)
            self.replies.setdefault(number, stopped(OUT_OF_TIME if reason == TOO_SLOW else "Stopped", reason))
        else:  # an earlier request may have used up the space, so go again and measure after each
            self.one_at_a_time = True


def _send(process: StudentProcess, requests: list[Request]) -> None:
    unsent = memoryview(as_json(requests) + b"\n")
    with contextlib.suppress(OSError):  # a process that has died is noticed when it does not reply
        while unsent:
            unsent = unsent[process.requests.write(unsent) :]
        process.requests.flush()


def _parsed(line: bytes) -> Reply | None:
    try:
        reply = from_json(line.decode())
    except (ValueError, RecursionError):
        return None
    return reply if isinstance(reply, dict) else None
