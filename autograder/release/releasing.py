"""Releasing an assignment. Everything is built and checked in memory first, so a refusal changes nothing."""

import zipfile
from dataclasses import dataclass
from datetime import datetime
from difflib import get_close_matches

import nbformat
from nbgrader import api
from sqlalchemy import select
from sqlalchemy.orm import Session

from autograder.basics.errors import CourseError
from autograder.basics.files import Files, digest, replace_folder, write_file, write_files, zipped
from autograder.basics.summary import Summary
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.course.students_half import course_additions, students_half
from autograder.gradebook.connection import opened
from autograder.gradebook.structure import update_structure
from autograder.release.exchange import update_exchange
from autograder.release.exercises import lesson_sheets, student_key
from autograder.release.freshness import state_of
from autograder.release.handouts import one_file_edition
from autograder.release.leaks import copy_alarms, markers_of, refuse_leaks
from autograder.release.lesson_layout import is_exercise
from autograder.release.numbers import Numbers
from autograder.release.student_copy import add_model_answers, read_master, student_copy
from autograder.release.trial import try_out
from autograder.score.job import job_for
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


def release(course: Course, assignment: str, verb: str = "released", force: bool = False) -> Summary:
    """In nbgrader's words this generates an assignment, and releasing it puts it in the exchange."""
    _check_names_in_settings(course)
    with opened(course) as db:
        if not force and is_fresh(course, db, assignment):
            summary = Summary([f"{assignment} has not changed since it was {verb}. Hand out handouts/{assignment}.zip"])
            summary.notices += course.store.read("released", assignment)["notices"]
            update_exchange(course, assignment, summary)
            return summary
        try:
            edition = build_edition(course, assignment)
            blueprint = edition.blueprint
            if blueprint.marked() or blueprint.sheets:
                try_out(job_for(course, blueprint, ours=True))
            notices = update_structure(course, db, blueprint)
        except CourseError as error:
            db.rollback()
            return Summary(problems=[f"{assignment} was not released: {error}"])
        db.flush()
        course.store.remember_stamp()
        course.store.write("numbers", assignment, edition.numbers)
        course.store.write("blueprints", assignment, blueprint.to_data())
        db.commit()
        files = edition.notebooks | edition.beside
        notices += _rescue_from_release(course, assignment, files)
        replace_folder(course.folder("release", assignment), files)
        handouts = course.root / "handouts"
        write_file(handouts / f"{assignment}.zip", zipped(files, assignment))
        one_file = {name: one_file_edition(data, edition.beside) for name, data in edition.notebooks.items()}
        replace_folder(handouts / "one-file" / assignment, one_file)
        details = f" ({blueprint.max_score:g} points; {_what_is_checked(blueprint)})" if blueprint.sheets else ""
        summary = Summary([f"{assignment} is {verb}{details}. Hand out handouts/{assignment}.zip"], notices)
        lasting = [f"{name} is declared, but has no cells in the master." for name in edition.unused]
        lasting += _notebooks_left_out(course, assignment)
        summary.notices += lasting
        course.store.write("released", assignment, {"state": state_of(course, assignment), "notices": lasting})
        update_exchange(course, assignment, summary)
    return summary


def is_fresh(course: Course, db: Session, assignment: str) -> bool:
    in_gradebook = db.scalar(select(api.Assignment).filter_by(name=assignment))
    was = course.store.read("released", assignment, {}).get("state")
    return bool(was and in_gradebook and in_gradebook.notebooks) and was == state_of(course, assignment)


def _checks_until_right(course: Course, assignment: str) -> bool:
    """A key that has been handed out cannot be taken back, so it stays unless the setting is False."""
    wanted = course.settings.check_until_right
    if isinstance(wanted, bool):
        return wanted
    return assignment in wanted or course.store.read("blueprints", assignment, {}).get("check_until_right", False)


def _what_is_checked(blueprint: Blueprint) -> str:
    if blueprint.exam:
        return "an exam, with no key"
    own = sum(
        blueprint.sheets[slot.exercise]["drawn"] for _, slot in blueprint.marked() if slot.exercise and slot.points
    )
    key = "checked until right" if blueprint.check_until_right else "with no key"
    return f"{len(blueprint.sheets)} exercises" + (f", of which {own} are on own numbers, {key}" if own else "")


def _check_names_in_settings(course: Course) -> None:
    """An exam whose name is misspelt would be handed out with its key."""
    assignments = course.assignments()
    for setting in ("exams", "practice", "check_until_right"):
        names = getattr(course.settings, setting) if setting in course.config.TreeCourse else []
        for name in [] if isinstance(names, bool) else names:
            if name not in assignments:
                guess = "".join(f" Is it {near}?" for near in get_close_matches(name, assignments, 1, cutoff=0.4))
                raise CourseError(f"c.TreeCourse.{setting} names {name!r}, which is not an assignment.{guess}")


def _rescue_from_release(course: Course, assignment: str, new: Files) -> list[str]:
    """Somebody may have worked in release/. The last handout shows what we put there ourselves."""
    folder, handout = course.folder("release", assignment), course.root / "handouts" / f"{assignment}.zip"
    if not zipfile.is_zipfile(handout):
        return []
    held = {path.relative_to(folder).as_posix(): path.read_bytes() for path in course.paths_in(folder, [], links=False)}
    with zipfile.ZipFile(handout) as archive:
        ours = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
    if not (theirs := {name: data for name, data in held.items() if data not in (ours.get(name), new.get(name))}):
        return []
    kept = course.store.folder / "backups" / f"release-{assignment}-{datetime.now():%Y%m%d-%H%M%S-%f}"
    write_files(kept, theirs)
    return [f"{', '.join(theirs)} had been changed in {folder}, and is kept in {kept}"]


def _notebooks_left_out(course: Course, assignment: str) -> list[str]:
    """They may be drafts or solutions, so they are not handed out unasked."""
    folder = course.folder("source", assignment)
    return [
        f"{path.relative_to(folder)} is neither handed out nor graded. If it should be, move it up into {folder}"
        for path in course.paths_in(folder, [".*"], links=True)
        if path.suffix == ".ipynb" and path.parent != folder
    ]
