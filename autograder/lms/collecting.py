"""Filing an LMS download under submitted/, and setting it against the roster."""

from collections.abc import Iterable
from pathlib import Path

from nbgrader import api
from sqlalchemy.orm import Session

from autograder.basics.errors import CourseError
from autograder.basics.files import name_from_disk
from autograder.basics.spelling import could_be_one_name, folder_name
from autograder.basics.summary import Summary, progress
from autograder.course.blueprint import Blueprint
from autograder.course.collected import Collected
from autograder.course.folder import Course
from autograder.gradebook.connection import opened
from autograder.gradebook.excusals import follow_excusals
from autograder.gradebook.simulated import remove_simulated
from autograder.lms.archive import list_download
from autograder.lms.filing import Filer
from autograder.lms.matching import match_students
from autograder.lms.roster import BLACKBOARD, BRIGHTSPACE, CANVAS, GROUP_HEADINGS, PLAIN, Roster
from autograder.lms.sorting import Sorter
from autograder.score.autograded import defused


def collect(
    course: Course, assignment: str, download: Path, roster_file: Path | None, groups: Path | None, latest: bool
) -> Summary:
    roster = Roster(path) if (path := roster_file or groups) else None
    if roster and groups:
        roster.take_groups(Roster(groups))
    entries, summary = list_download(download), Summary()
    with opened(course) as db:
        blueprint, record = Blueprint.load(course.store, assignment), Collected.load(course, assignment)
        attempts = Sorter(blueprint, record, roster, summary).sort_out(entries)
        if not attempts and not summary.problems:
            raise CourseError(f"{download.name} holds nobody's work. Is it the download of submissions?")
        if removed := remove_simulated(course, db, assignment):
            summary.notices.append(f"{removed} simulated students were removed, to make way for real ones.")
        filer = Filer(course, blueprint, record, summary, latest)
        filed = sum(filer.file(student, attempts[student]) for student in progress(sorted(attempts), "Collecting"))
        if roster:
            _match_roster(roster, record, attempts, summary)
        record.download = name_from_disk(download.resolve().name)
        record.save(course, assignment)
        _name_students(db, record)
        follow_excusals(db, assignment, record)

    source = "a plain folder" if record.system == PLAIN else f"a {record.system} download"
    summary.lines.insert(0, f"{assignment}: {filed} of {len(attempts)} students filed from {source}.")
    if late := record.called_late():
        summary.lines.append(f"Late, by Canvas's clock: {'; '.join(late)}")
    if record.system in (BLACKBOARD, BRIGHTSPACE):
        summary.notices.insert(0, f"Its times name no time zone, and were read as {course.settings.timezone}.")
    else:
        summary.notices.insert(0, "This download has no times, so lateness is left to the LMS.")
    return summary


def _match_roster(roster: Roster, record: Collected, in_download: Iterable[str], summary: Summary) -> None:
    record.students = {student: p for student, p in record.students.items() if p["attempts"] or p["problem"]}
    matches = match_students(roster, record.students, record.system)
    summary.problems += [matches.doubts[student] for student in in_download if student in matches.doubts]
    for student, rows in matches.rows.items():
        person = record.students[student]
        person["logins"] = [login for row in rows for login in row.logins]
        person["section"] = rows[0].row[roster.table.column("section", *GROUP_HEADINGS)]
        if student in matches.groups:
            person["members"] = {row.id: row.name for row in rows}
            person["name"] = rows[0].group or person["name"]
            summary.lines.append(
                f"The work of {person['name']} counts for {'; '.join(row.name or row.id for row in rows)}"
            )
            continue
        if record.system == CANVAS and not could_be_one_name(person["name"], rows[0].name):
            summary.notices.append(f"{rows[0].name}'s file is named {person['name']}. For group work, pass --groups")
        person["name"] = rows[0].name or person["name"]

    accounted_for = matches.in_doubt.union(*matches.rows.values())
    missing = [enrolled for enrolled in roster.students if enrolled not in accounted_for]
    for enrolled in missing:
        student = folder_name(enrolled.id)
        student = f"participant-{student}" if student in record.students else student  # a group may have that number
        record.person(student).update({"name": enrolled.name, "logins": enrolled.logins})
    if missing:
        summary.lines.append("Missing: " + "; ".join(f"{e.name} ({e.id})".strip() for e in missing))


def _name_students(db: Session, record: Collected) -> None:
    """So that Formgrader shows names. One that the instructor typed there stays."""
    known = {student.id: student for student in db.query(api.Student)}
    for student, person in record.students.items():
        if person["attempts"] and student not in known:
            last, comma, first = defused(person["name"]).partition(", ")
            if not comma:
                first, _, last = last.rpartition(" ")
            db.add(api.Student(id=student, first_name=first[:128] or None, last_name=last[:128] or None))
