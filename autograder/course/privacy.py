"""Who on this machine can read the course, and the answers in the installed package."""

import contextlib
import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.course.students_half import PACKAGE

NOT_THE_OWNER = stat.S_IRWXG | stat.S_IRWXO
STAFF_FOLDER = stat.S_ISGID | stat.S_IRWXG


@contextlib.contextmanager
def kept_private(root: Path, paths: list[Path], shared_with_group: bool) -> Iterator[None]:
    """Closes `paths` to all but their owner, or the course folder's group, before and after a command adds to them."""

    def close() -> None:
        for path in paths:
            if shared_with_group and _mode(path) and not _mode(path) & stat.S_IWGRP:
                _share([path, *path.rglob("*")], root.stat().st_gid)
            _set_mode(path, _mode(path) & ~(stat.S_IRWXO if shared_with_group else NOT_THE_OWNER))

    usual = os.umask(0o077)
    os.umask(usual & ~stat.S_IRWXG if shared_with_group else usual)
    try:
        _share([root] if shared_with_group else [], root.stat().st_gid)
        close()
        yield
    finally:
        os.umask(usual)
        close()


def _share(paths: Iterable[Path], group: int) -> None:
    for path in paths:
        if not path.is_symlink():
            with contextlib.suppress(OSError):
                os.chown(path, -1, group)
            _set_mode(path, _mode(path) | (STAFF_FOLDER if path.is_dir() else stat.S_IRGRP | stat.S_IWGRP))


def _mode(path: Path) -> int:
    return stat.S_IMODE(path.stat().st_mode) if path.exists() else 0


def _set_mode(path: Path, mode: int) -> None:
    if mode != _mode(path):
        with contextlib.suppress(OSError):  # it is a colleague's, or this disk has no permissions
            path.chmod(mode)


def open_installation() -> list[str]:
    """A notice, if any user of this machine can read the answers that were installed with the package."""
    answers = (PACKAGE / "exercises" / "__init__.py").resolve()
    if os.name != "posix" or not (
        _mode(answers) & stat.S_IROTH and all(_mode(p) & stat.S_IXOTH for p in answers.parents)
    ):
        return []
    return [
        f"Every user of this machine can read the answers in {answers.parent}. If students have accounts here, "
        "uninstall tree-course from their environment, and install it in one that only staff can open "
        "(chgrp staff DIR; chmod 750 DIR). See docs/hub.md"
    ]
