"""All that a release consists of, built in memory."""

from dataclasses import dataclass

import nbformat

from autograder.basics.errors import CourseError
from autograder.basics.files import Files, digest
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.course.students_half import course_additions, students_half
from autograder.release.exercises import lesson_sheets, student_key
from autograder.release.leaks import copy_alarms, markers_of, refuse_leaks
from autograder.release.lesson_layout import is_exercise
from autograder.release.numbers import Numbers
from autograder.release.student_copy import add_model_answers, read_master, student_copy
from course_lib.exercises.authoring.bank import Bank


@dataclass
class Edition:
    blueprint: Blueprint
    numbers: Numbers
    notebooks: Files
    beside: Files  # the data files and the students' half of course_lib
    unused: list[str]  # exercises that are declared, but have no cells


def build_edition(course: Course, assignment: str, for_class: bool = True) -> Edition:
    masters = {path: read_master(path) for path in course.masters(assignment)}
    cells = [cell for master in masters.values() for cell in master.cells]
    bank = Bank(course.root)
    is_lesson = bank.has(assignment) or any(map(is_exercise, cells))
    sheets, numbers = lesson_sheets(course, assignment, bank, for_class) if is_lesson else ({}, {})
    copies = {path.stem: student_copy(course, assignment, path, master, sheets) for path, master in masters.items()}

    slots = {name: copy.slots for name, copy in copies.items()}
    blueprint = Blueprint(assignment, slots, {}, course.store.stamp(), exam=for_class and course.is_exam(assignment))
    for notebook, slot in blueprint.slots():
        if slot.role == "answer" and slot.exercise:
            if slot.exercise in blueprint.sheets:
                raise CourseError(f"cell {slot.grade_id} of {notebook} is also in another notebook. Is one a copy?")
            sheet = blueprint.sheets[slot.exercise] = sheets[slot.exercise]
            if "function" in sheet:
                sheet["variants"][0]["solution"] += f"\n\n```python\n{slot.model}\n```"
    _keep_what_was_promised(course, blueprint)
    blueprint.additions = course_additions(course.root)
    blueprint.digest = digest({}, blueprint.to_data())

    beside = course.source_files(assignment)
    refuse_leaks(course, assignment, copy_alarms(blueprint, beside, markers_of(course)))
    if any("course_lib" in cell.source for cell in cells if cell.cell_type == "code"):
        beside |= students_half(assignment, student_key(course, blueprint, numbers, for_class), blueprint.additions)
    for copy in [] if for_class else copies.values():
        add_model_answers(copy)
    notebooks = {f"{name}.ipynb": (nbformat.writes(copy.notebook) + "\n").encode() for name, copy in copies.items()}
    return Edition(blueprint, numbers, notebooks, beside, [name for name in sheets if name not in blueprint.sheets])


def _keep_what_was_promised(course: Course, blueprint: Blueprint) -> None:
    """A key that was handed out cannot be taken back, and a rule that a handout never checked cannot cost marks."""
    earlier = course.store.read("blueprints", blueprint.assignment, {})
    wanted = course.settings.check_until_right
    had_key = earlier.get("check_until_right", False)
    blueprint.check_until_right = wanted if isinstance(wanted, bool) else blueprint.assignment in wanted or had_key
    for name, sheet in earlier.get("sheets", {}).items():
        if name in blueprint.sheets and "function" in sheet and not sheet["parts"][0].get("keeps_arguments"):
            blueprint.sheets[name]["parts"][0].pop("keeps_arguments", None)
