"""Lets a master import its course's own figures, explorers and answer forms. A handout has them inside it."""

import sys
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

OPEN_FOLDERS = ("answers", "explorers", "figures")


def course_around() -> Path | None:
    """The course folder in which this notebook is running, if it is in one."""
    signs = ("nbgrader_config.py", "course_lib/exercises")
    folders = [Path.cwd(), *Path.cwd().parents]
    return next((folder for folder in folders if all((folder / name).exists() for name in signs)), None)


class _CourseFinder:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        package, _, folder = name.rpartition(".")[0].partition(".")
        if package == "course_lib" and folder in OPEN_FOLDERS and (root := course_around()):
            return PathFinder.find_spec(name, [str(root / "course_lib" / folder)])
        return None


def look_in_the_course_too() -> None:
    sys.meta_path.append(_CourseFinder())
