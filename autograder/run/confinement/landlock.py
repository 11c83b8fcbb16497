"""Landlock: read the libraries, use the scratch folder, and touch no other file or process."""

import os
from pathlib import Path

import py_landlock
from py_landlock import AccessFs, abi, prctl

from autograder.run.confinement.paths import carve

STOPS_TRUNCATION, STOPS_SIGNALS = 3, 6  # the versions of Landlock that do


def version() -> int:
    """0 where there is no Landlock."""
    try:
        return int(py_landlock.get_abi_version())
    except (py_landlock.LandlockError, OSError):
        return 0


def ruleset(libraries: list[Path], private: list[Path], scratch: Path) -> py_landlock.RulesetFd:
    current = py_landlock.get_abi_version()
    everything = abi.get_supported_fs(current)
    handled = py_landlock.RulesetAttr()
    handled.handled_access_fs = everything
    handled.handled_access_net = abi.get_supported_net(current)
    handled.scoped = abi.get_supported_scope(current)
    rules = py_landlock.create_ruleset(handled)

    def allow(path: Path, access: AccessFs) -> None:
        rule = py_landlock.PathBeneathAttr()
        rule.allowed_access, rule.parent_fd = access & everything, os.open(path, os.O_PATH)
        py_landlock.add_rule(rules, rule)
        os.close(rule.parent_fd)

    for root in libraries:
        if root.is_dir():
            allow(root, AccessFs.READ_DIR)  # Python lists a folder to import from it
        for path in carve(root, private):
            allow(path, AccessFs.READ_FILE | AccessFs.EXECUTE)
    allow(Path(os.devnull), AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
    allow(scratch, everything & ~(AccessFs.MAKE_BLOCK | AccessFs.MAKE_CHAR))
    return rules


def enforce(rules: py_landlock.RulesetFd) -> None:
    prctl.set_no_new_privs()
    py_landlock.restrict_self(rules, None)
    os.close(rules)  # it is shared with later forks, so student code must not be able to add to it
