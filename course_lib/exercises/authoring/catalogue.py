"""Finding a lesson's declarations. A course folder's own copy comes before the installed one."""

import importlib
import importlib.util
import re
import sys
from pathlib import Path

import course_lib.exercises
from course_lib.exercises.authoring.declaration import Declaration, DeclarationError

INSTALLED = Path(__file__).parent.parent


def prefer_course(root: Path) -> None:
    """Also forgets the lessons loaded so far: Formgrader's server outlives edits to them."""
    course_lib.exercises.__path__[:] = [str(root / "course_lib" / "exercises"), str(INSTALLED)]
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
        raise DeclarationError(f"{assignment} has no declarations: there is no {name.replace('.', '/')}.py")
    exercises = list(importlib.import_module(name).EXERCISES)
    if len({exercise.id for exercise in exercises}) < len(exercises):
        raise DeclarationError(f"two exercises of {assignment} have the same id")
    return exercises


def is_declared(assignment: str) -> bool:
    return importlib.util.find_spec(module_name(assignment)) is not None
