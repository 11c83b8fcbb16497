"""The few Linux process controls that Python's standard library does not offer."""

import contextlib
import ctypes
import os
import signal

import psutil

_libc = ctypes.CDLL(None, use_errno=True)

SET_DEATH_SIGNAL, SET_SECUREBITS, SET_SUBREAPER, AMBIENT, AMBIENT_RAISE = 1, 28, 36, 47, 2
NO_SETUID_FIXUP = 4
DAC_OVERRIDE, DAC_READ_SEARCH = 1, 2
CAPABILITY_VERSION = 0x20080522


def _checked(result: int) -> None:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _prctl(option: int, *arguments: int) -> None:
    _checked(_libc.prctl(option, *map(ctypes.c_ulong, (*arguments, 0, 0, 0)[:4])))


def adopt_orphans() -> None:
    _prctl(SET_SUBREAPER, 1)


def die_with_parent() -> None:
    _prctl(SET_DEATH_SIGNAL, signal.SIGKILL)


def tasks_of_this_user() -> int:
    processes = (process.info for process in psutil.process_iter(["uids", "num_threads"]))
    return sum(info["num_threads"] or 0 for info in processes if info["uids"] and info["uids"].real == os.getuid())


def keep_capabilities(mask: int) -> None:
    header = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0)
    _checked(_libc.capset(header, (ctypes.c_uint32 * 6)(mask, mask, mask)))


def become(user: int, keep_reading: bool) -> None:
    """Turn from root into `user`, with no capability but, if asked, that of passing file permissions."""
    if keep_reading:
        _prctl(SET_SECUREBITS, NO_SETUID_FIXUP)
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)
    for capability in (DAC_READ_SEARCH, DAC_OVERRIDE) if keep_reading else ():  # Docker grants only the second
        with contextlib.suppress(PermissionError):
            keep_capabilities(1 << capability)
            _prctl(AMBIENT, AMBIENT_RAISE, capability)
            return
    keep_capabilities(0)
