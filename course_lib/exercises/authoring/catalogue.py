"""Finding a lesson's declarations. A course folder's own copy comes before the installed one."""

import importlib
import importlib.util
import re
from pathlib import Path

import course_lib.exercises
from course_lib.exercises.authoring.declaration import Declaration, DeclarationError


def prefer_course(root: Path) -> None:
    """Call this before any lesson is loaded."""
    folder = str(root / "course_lib" / "exercises")
    if folder not in course_lib.exercises.__path__:
        course_lib.exercises.__path__.insert(0, folder)


def module_name(assignment: str) -> str:
    """The exercises of 02-node-impurity are in node_impurity."""
    return "course_lib.exercises." + re.sub(r"\W", "_", re.sub(r"^\d+[-_]", "", assignment))


def declarations(assignment: str) -> list[Declaration]:
    name = module_name(assignment)
    if importlib.util.find_spec(name) is None:
        raise DeclarationError(f"{assignment} has no declarations: there is no {name.replace('.', '/')}.py")
    exercises = list(importlib.import_module(name).EXERCISES)
    if len({exercise.id for exercise in exercises}) < len(exercises):
        raise DeclarationError(f"two exercises of {assignment} have the same id")
    return exercises
