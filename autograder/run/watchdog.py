"""Watching a student's process from outside, and killing it when it passes a limit."""

import contextlib
import os
import signal
import threading
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from autograder.run.protocol import Limits

INTERVAL = 0.1
GRACE = 2.0  # after its own time limit, the process gets this long to stop by itself
MAX_FILES = 10_000
SLEEP_FACTOR, MAX_EXTRA_SLEEP = 6, 30  # a request may wait this many times its limit, but only so many seconds more
TOO_SLOW, ENDED = "it ran past the time limit", "it ended the Python process"
TOO_LARGE = "it used too much memory"


class Watchdog(threading.Thread):
    def __init__(self, pid: int, kill: Callable[[], None], scratch: Path, given_bytes: int, limits: Limits) -> None:
        super().__init__(daemon=True)
        self.pid, self.kill, self.scratch, self.limits = pid, kill, scratch, limits
        self.disk_limit = given_bytes + limits.disk_mb * 2**20
        self.reason = ""
        self.done = threading.Event()
        self.processor_time = 0.0
        self.allow(120)  # to start

    def allow(self, seconds: float) -> None:
        """Time spent waiting for a turn on a busy machine counts against neither allowance."""
        self.work_left = seconds + GRACE
        self.sleep_left = min(seconds * SLEEP_FACTOR, seconds + MAX_EXTRA_SLEEP)

    def run(self) -> None:
        last = time.monotonic()
        while not self.done.wait(INTERVAL):
            now = time.monotonic()
            self._count_time(min(now - last, GRACE / 2))  # time for which we were suspended is not the student's
            last = now
            if reason := self.offence():
                self.reason = reason
                self.kill()
                return

    def _count_time(self, elapsed: float) -> None:
        total, wants_a_turn = 0.0, False
        for process in self._family():
            with contextlib.suppress(psutil.Error):
                total += sum(process.cpu_times()[:4])  # with that of children which have ended
                wants_a_turn |= process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        worked, self.processor_time = max(0.0, total - self.processor_time), total
        self.work_left -= min(worked, GRACE / 2)  # a late look may also see the work of earlier requests
        if not wants_a_turn:
            was_in_time = self.sleep_left >= 0
            self.sleep_left -= max(0.0, elapsed - worked)
            if was_in_time and self.sleep_left < 0 and hasattr(signal, "SIGPROF"):
                with contextlib.suppress(OSError):
                    os.kill(self.pid, signal.SIGPROF)

    def offence(self) -> str:
        if self.work_left < 0 or self.sleep_left < -GRACE:
            return TOO_SLOW
        tasks = memory = 0
        open_files: dict[int, int] = {}
        for process in self._family():
            with contextlib.suppress(psutil.Error, OSError):
                if process.pid == self.pid and process.status() == psutil.STATUS_ZOMBIE:
                    return ENDED
                tasks += process.num_threads()
                if process.pid != self.pid:  # whose own memory the kernel limits
                    memory += process.memory_full_info().uss
                for link in Path(f"/proc/{process.pid}/fd").glob("*"):
                    if (file := link.stat()).st_nlink == 0:  # deleted, but still taking space
                        open_files[file.st_ino] = file.st_size
        if tasks > self.limits.tasks:
            return "it started too many processes"
        if memory > self.limits.memory_mb * 2**20:
            return "its processes used too much memory"
        if self._bytes_in_scratch() + sum(open_files.values()) > self.disk_limit:
            return "it wrote too much to disk"
        return ""

    def _family(self) -> list[psutil.Process]:
        family = []
        for pid in psutil.pids():
            with contextlib.suppress(psutil.Error, OSError):
                if (os.getpgid(pid) if hasattr(os, "getpgid") else pid) == self.pid:
                    family.append(psutil.Process(pid))
        return family

    def _bytes_in_scratch(self) -> float:
        size = count = 0
        folders = [self.scratch]
        for folder in folders:
            try:
                for entry in os.scandir(folder):
                    count += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    folders += [Path(entry.path)] if entry.is_dir(follow_symlinks=False) else []
                    if count > MAX_FILES:
                        return float("inf")
            except FileNotFoundError:
                continue
            except OSError:
                return float("inf")  # a folder that cannot be measured could hide anything
        return size
