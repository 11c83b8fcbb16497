"""Releasing an assignment. Everything is built and checked in memory first, so a refusal changes nothing."""

import zipfile
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from datetime import datetime
from difflib import get_close_matches

from nbgrader import api
from sqlalchemy import select
from sqlalchemy.orm import Session

from autograder.basics.errors import CourseError
from autograder.basics.files import Files, decoded, replace_folder, write_file, write_files, zipped
from autograder.basics.summary import Summary
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.gradebook.connection import opened
from autograder.gradebook.structure import update_structure
from autograder.release.edition import Edition, build_edition
from autograder.release.exchange import update_exchange
from autograder.release.freshness import state_of
from autograder.release.handouts import one_file_edition
from autograder.release.trial import try_out
from autograder.score.job import job_for
from autograder.score.submission import Job
from course_lib.exercises import PRACTICE
from course_lib.exercises.authoring.bank import USED


def release(course: Course, assignment: str, verb: str = "released", force: bool = False) -> Summary:
    """In nbgrader's words this generates an assignment, and releasing it puts it in the exchange."""
    (summary,) = release_each(course, [assignment], verb, force)
    return summary


def release_each(
    course: Course, assignments: list[str], verb: str = "released", force: bool = False
) -> Iterator[Summary]:
    """While one is tried out, in a student's process, the next is built in this one."""
    _check_names_in_settings(course)
    with opened(course) as db, ThreadPoolExecutor(1) as trials:
        waiting: deque[tuple[str, Future[Edition] | None]] = deque()

        def finish(leaving: int) -> Iterator[Summary]:
            while len(waiting) > leaving:
                name, tried = waiting.popleft()
                summary = _put_in_place(course, db, name, tried, verb) if tried else _unchanged(course, name, verb)
                if not summary.problems:
                    update_exchange(course, name, summary)
                yield summary

        for name in assignments:
            stands_alone = _shares_no_exercise(course, name)
            yield from finish(leaving=int(stands_alone))
            waiting.append((name, None if not force and is_fresh(course, db, name) else _tried(course, name, trials)))
            yield from finish(leaving=int(stands_alone))
        yield from finish(leaving=0)


def _shares_no_exercise(course: Course, assignment: str) -> bool:
    """Otherwise its numbers have to be drawn apart from another's, which must be stored by then."""
    texts = (decoded(path.read_bytes())[0] for path in course.masters(assignment))
    return assignment != PRACTICE and not any("/" in name for text in texts for name in USED.findall(text))


def _tried(course: Course, assignment: str, trials: Executor) -> "Future[Edition]":
    def try_it(edition: Edition, job: Job) -> Edition:
        if edition.blueprint.marked() or edition.blueprint.sheets:
            try_out(job)
        return edition

    try:
        edition = build_edition(course, assignment)
        return trials.submit(try_it, edition, job_for(course, edition.blueprint, ours=True))
    except CourseError as error:
        failed: Future[Edition] = Future()
        failed.set_exception(error)
        return failed


def _unchanged(course: Course, assignment: str, verb: str) -> Summary:
    line = f"{assignment} has not changed since it was {verb}. Hand out handouts/{assignment}.zip"
    return Summary([line], course.store.read("released", assignment)["notices"])


def _put_in_place(course: Course, db: Session, assignment: str, tried: "Future[Edition]", verb: str) -> Summary:
    try:
        edition = tried.result()
        blueprint = edition.blueprint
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
    lasting = [f"{name} is declared, but has no cells in the master." for name in edition.unused]
    lasting += _notebooks_left_out(course, assignment)
    course.store.write("released", assignment, {"state": state_of(course, assignment), "notices": lasting})
    details = f" ({blueprint.max_score:g} points; {_what_is_checked(blueprint)})" if blueprint.sheets else ""
    return Summary([f"{assignment} is {verb}{details}. Hand out handouts/{assignment}.zip"], notices + lasting)


def is_fresh(course: Course, db: Session, assignment: str) -> bool:
    in_gradebook = db.scalar(select(api.Assignment).filter_by(name=assignment))
    was = course.store.read("released", assignment, {}).get("state")
    return bool(was and in_gradebook and in_gradebook.notebooks) and was == state_of(course, assignment)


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
