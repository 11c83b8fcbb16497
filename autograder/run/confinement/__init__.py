"""Confining a student's process, on Linux: Landlock for files, seccomp for the rest, and resource limits."""

import contextlib
import os
import resource
import stat
from pathlib import Path

import numpy
import psutil

from autograder.run.confinement import kernel, landlock, paths, syscalls
from autograder.run.protocol import Limits

FIRST_SPARE_USER, SPARE_USERS = 60_000, 5_000
MAX_OPEN_FILES = 256


class Confinement:
    """Prepared once in the warm process, and entered by each fork."""

    def __init__(self, home: Path, private: list[Path], limits: Limits) -> None:
        self.scratch, self.limits = home / "scratch", limits
        self.user = FIRST_SPARE_USER + os.getpid() % SPARE_USERS if os.geteuid() == 0 else None
        libraries = paths.libraries()
        self.private = paths.with_other_copies(private, libraries)
        libraries.append(home / "library")
        self.version = landlock.version()
        if self.version:
            self.rules = landlock.ruleset(libraries, self.private, self.scratch)
        else:
            self.closed = [part for path in self.private for part in paths.carve(path, libraries) if part.exists()]
            for path in self.closed:
                if path.stat().st_mode & stat.S_IRWXO:
                    path.chmod(path.stat().st_mode & ~stat.S_IRWXO)
        self.filter = syscalls.make_filter()
        # The kernel counts all of a user's threads, so for an ordinary user this is only a backstop to the watchdog.
        self.task_limit = limits.tasks if self.user else kernel.tasks_of_this_user() + 8 * limits.tasks
        self.size = psutil.Process().memory_info().vms
        syscalls.forgive_inside(self.scratch)

    def enter(self) -> None:
        if self.user:
            self._leave_root()
        kernel.die_with_parent()
        for limit, value in {
            resource.RLIMIT_AS: self.size + self.limits.memory_mb * 2**20,
            resource.RLIMIT_FSIZE: self.limits.disk_mb * 2**20,
            resource.RLIMIT_NPROC: self.task_limit,
            resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
            resource.RLIMIT_CORE: 0,
        }.items():
            with contextlib.suppress(ValueError):  # the limit is already lower
                resource.setrlimit(limit, (value, value))
        os.nice(5)  # so that the watchdog always gets a turn
        if self.version:
            landlock.enforce(self.rules)
        else:
            self._confirm_permissions()
        if self.version < landlock.STOPS_SIGNALS and os.geteuid() != self.user:
            syscalls.stop_signals_to_others(self.filter)
        if 0 < self.version < landlock.STOPS_TRUNCATION:
            syscalls.stop_truncation(self.filter)
        self.filter.load()

    def _leave_root(self) -> None:
        assert self.user
        try:
            for path in [*self.scratch.rglob("*"), self.scratch]:
                os.chown(path, self.user, self.user, follow_symlinks=False)
            # Python may be installed in root's home. Landlock decides what is read, so the power to read can stay.
            kernel.become(self.user, keep_reading=bool(self.version))
        except OSError:
            if not self.version:
                raise
            kernel.keep_capabilities(0)  # a container with no other user to become

    def _confirm_permissions(self) -> None:
        for path in self.closed:
            if os.access(path, os.R_OK):
                raise PermissionError(f"without Landlock, student code could read {path}")
        for library in (os.__file__, numpy.__file__):
            if not os.access(library, os.R_OK):
                raise PermissionError(
                    f"without Landlock, student code runs as an unprivileged user, who cannot read {library}. "
                    "Install Python and this package where every user can read them, such as /opt"
                )
