"""A seccomp filter for what Landlock does not stop."""

import errno
import functools
import os
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyseccomp
from pyseccomp import EQ, MASKED_EQ, NE, Arg, SyscallFilter

REFUSE = pyseccomp.ERRNO(errno.EPERM)
REFUSED = {
    "the network": "socket connect io_uring_setup",
    "a file's mode, owner, times and attributes": """
        chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat utimensat
        setxattr lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr removexattrat""",
    "leaving the process group that is killed": "setsid setpgid unshare setns",
    "other processes": """
        ptrace process_vm_readv process_vm_writev pidfd_getfd pidfd_send_signal setpriority ioprio_set
        sched_setscheduler sched_setattr sched_setparam""",
    "space that outlives the process or fills faster than it is watched": "shmget msgget semget mq_open fallocate",
    "other ways to files and secrets": "open_by_handle_at keyctl add_key request_key bpf syslog mount chroot",
}
SOCKET_TYPE_MASK = 0xF


def make_filter() -> SyscallFilter:
    rules = SyscallFilter(pyseccomp.ALLOW)
    for name in " ".join(REFUSED.values()).split():
        _add_if_known(rules, REFUSE, name)
    # A pair of stream sockets reaches only itself, and asyncio needs one. A datagram socket can send anywhere.
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        rules.add_rule(REFUSE, "socketpair", Arg(1, MASKED_EQ, SOCKET_TYPE_MASK, kind))
    for name in ("prlimit64", "sched_setaffinity"):
        rules.add_rule(REFUSE, name, Arg(0, NE, 0))
    return rules


def stop_signals_to_others(rules: SyscallFilter) -> None:
    for name in ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"):
        rules.add_rule(REFUSE, name, Arg(0, NE, os.getpid()))
    for set_owner in (8, 15):  # F_SETOWN and F_SETOWN_EX have the kernel send the signal
        rules.add_rule(REFUSE, "fcntl", Arg(1, EQ, set_owner))


def stop_truncation(rules: SyscallFilter) -> None:
    """Early Landlock judges an `open` by whether it writes, and an `open` that only empties a file does not."""
    for name in ("truncate", "truncate64"):
        _add_if_known(rules, REFUSE, name)
    for name, flags in (("open", 1), ("openat", 2)):
        for mode in (os.O_RDONLY, os.O_ACCMODE):  # the second neither reads nor writes
            _add_if_known(rules, REFUSE, name, Arg(flags, MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, mode | os.O_TRUNC))
    # Its flags are behind a pointer, which a filter cannot follow. Told that it does not exist, callers use openat.
    _add_if_known(rules, pyseccomp.ERRNO(errno.ENOSYS), "openat2")


def _add_if_known(rules: SyscallFilter, action: int, name: str, *conditions: Arg) -> None:
    if pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name) != -1:  # -1: newer than this libseccomp
        rules.add_rule(action, name, *conditions)


def forgive_inside(scratch: Path) -> None:
    """The filter cannot see paths. So that `shutil.copy` works in the scratch folder, a refusal there passes."""

    def forgiving(change: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(change)
        def attempt(path: Any, *args: Any, **kwargs: Any) -> None:
            try:
                change(path, *args, **kwargs)
            except PermissionError:
                if isinstance(path, int) or not Path(os.fsdecode(path)).resolve().is_relative_to(scratch):
                    raise

        return attempt

    os.chmod, os.utime = forgiving(os.chmod), forgiving(os.utime)
