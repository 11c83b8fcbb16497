"""Finding a lesson's declarations. In a course folder, only its own copy counts."""

import importlib
import importlib.util
import re
import sys
from pathlib import Path

import course_lib.exercises
from course_lib.exercises.authoring.declaration import Declaration, DeclarationError


def prefer_course(root: Path) -> None:
    """The installed declarations are public, so they never stand in for a course's own.

    This also forgets the lessons loaded so far: Formgrader's server outlives edits to them.
    """
    course_lib.exercises.__path__[:] = [str(root / "course_lib" / "exercises")]
    for name in list(sys.modules):
        if name.startswith("course_lib.exercises.") and not name.startswith("course_lib.exercises.authoring"):
            del sys.modules[name]
    importlib.invalidate_caches()


def module_name(assignment: str) -> str:
    """The exercises of 02-node-impurity are in node_impurity."""
    return "course_lib.exercises." + re.sub(r"\W", "_", re.sub(r"^\d+[-_]", "", assignment))


def declarations(assignment: str) -> list[Declaration]:
    name = module_name(assignment)
    if not is_declared(assignment):
        raise DeclarationError(f"this course has no {name.replace('.', '/')}. Restore it, or write it")
    if not hasattr(module := importlib.import_module(name), "EXERCISES"):
        raise DeclarationError(f"{name.replace('.', '/')} has no list EXERCISES. Is its __init__.py missing?")
    exercises = list(module.EXERCISES)
    if len({exercise.id for exercise in exercises}) < len(exercises):
        raise DeclarationError(f"two exercises of {assignment} have the same id")
    return exercises


def is_declared(assignment: str) -> bool:
    return importlib.util.find_spec(module_name(assignment)) is not None
