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
    blueprint.check_until_right = _checks_until_right(course, assignment)
    for notebook, slot in blueprint.slots():
        if slot.role == "answer" and slot.exercise:
            if slot.exercise in blueprint.sheets:
                raise CourseError(f"cell {slot.grade_id} of {notebook} is also in another notebook. Is one a copy?")
            sheet = blueprint.sheets[slot.exercise] = sheets[slot.exercise]
            if "function" in sheet:
                sheet["variants"][0]["solution"] += f"\n\n```python\n{slot.model}\n```"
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


def _checks_until_right(course: Course, assignment: str) -> bool:
    """A key that has been handed out cannot be taken back, so it stays unless the setting is False."""
    wanted = course.settings.check_until_right
    if isinstance(wanted, bool):
        return wanted
    return assignment in wanted or course.store.read("blueprints", assignment, {}).get("check_until_right", False)
