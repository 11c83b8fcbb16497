"""One person across the term, whatever each assignment's download called them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from autograder.basics.errors import CourseError
from autograder.basics.spelling import could_be_one_name, id_key, name_key
from autograder.course.collected import Collected
from autograder.course.folder import Course
from autograder.gradebook.decisions import Decisions, Kind
from autograder.gradebook.people import Known, called, nearest
from autograder.gradebook.simulated import SIMULATED
from autograder.gradebook.tables import RESULTS, STUDENTS


@dataclass(eq=False)
class Student(Known):
    folders: dict[str, str] = field(default_factory=dict)  # what each assignment files their work under
    lasting: set[str] = field(default_factory=set)  # the ids and logins that mean them in every assignment

    def could_be(self, other: "Student") -> bool:
        """Nobody is in one assignment twice, and nobody has two addresses at one place."""
        ours, theirs = ({each for each in person.lasting if "@" in each} for person in (self, other))
        return self.folders.keys().isdisjoint(other.folders) and not (ours and theirs and ours.isdisjoint(theirs))


def everyone(course: Course, db: Session) -> tuple[list[Student], list[str]]:
    """The real students, if there are any, and where it is in doubt who is who. Those in doubt stay apart."""
    students: list[Student] = []
    by_login, by_name = defaultdict[str, list[Student]](list), defaultdict[str, list[Student]](list)
    doubts = []
    for records in _records(course, db):
        namesakes = defaultdict(list)
        for record in records:
            namesakes[name_key(record.name or record.id)].append(record)
        for record in records:
            name = name_key(record.name or record.id)
            fits = [each for login in record.lasting for each in by_login[login] if _agree(each, record, login)]
            is_sure = bool(fits) or len(namesakes[name]) == 1
            fits = fits or [each for each in by_name[name] if not _have_other_ids(each, record)]
            fits = [each for each in dict.fromkeys(fits) if each.could_be(record)]
            if len(fits) == 1 and is_sure:
                student = _joined(fits[0], record)
            else:
                students.append(student := record)
                where = next(iter(record.folders), "the gradebook")
                doubts += [f"{record} of {where} could be {' or '.join(map(str, fits))}"] if fits else []
            for login in record.lasting:
                by_login[login].append(student)
            by_name[name].append(student)
    real = [each for each in students if not each.id.startswith(SIMULATED)]
    return sorted(real or students, key=lambda each: (name_key(each.name), each.id)), doubts


def find_student(text: str, students: list[Student], assignment: str | None = None) -> Student:
    """By an id, a login or a whole name. Within an assignment, its own ids come first."""
    matches = [each for each in students if assignment and each.folders.get(assignment) == text]
    matches = matches or [each for each in called(text, students) if isinstance(each, Student)]
    if len(matches) > 1:
        raise CourseError(f"{text!r} could be {' or '.join(map(str, matches))}. Give the id.")
    if not matches:
        guesses = f" The nearest are: {'; '.join(map(str, nearest(text, students)))}." if students else ""
        raise CourseError(f"Nobody is known as {text!r}.{guesses}")
    return matches[0]


def _records(course: Course, db: Session) -> Iterator[list[Student]]:
    """For each assignment, everyone who is in it. Last come those whom only the gradebook knows."""
    in_gradebook = {row.id: row for row in db.execute(select(STUDENTS))}
    seen: set[str] = set()

    def from_gradebook(student: str, folders: dict[str, str]) -> Student:
        row = in_gradebook.get(student)
        name = " ".join(filter(None, [row.first_name, row.last_name])) if row else ""
        return _student(student, name, [student, *([row.email, row.lms_user_id] if row else [])], folders)

    for assignment in course.assignments():
        collected, records = Collected.load(course, assignment), []
        graded = db.scalars(select(RESULTS.c.student).filter_by(assignment=assignment))
        excused = Decisions(db, assignment).students(Kind.EXCUSAL)
        for folder in sorted({*collected.students, *course.students(assignment), *graded, *excused}):
            person, folders = collected.students.get(folder), {assignment: folder}
            seen.add(folder)
            if person is None:
                records.append(from_gradebook(folder, folders))
                continue
            for student, name in (person.get("members") or {folder: person["name"]}).items():
                logins = [student, *([] if "members" in person else person["logins"])]
                if collected.system == "Moodle":  # it numbers people anew for each assignment
                    logins = [login for login in logins if login not in (student, student.removeprefix("participant-"))]
                records.append(_student(student, name, logins, dict(folders)))
        yield records
    yield [from_gradebook(student, {}) for student in sorted(in_gradebook.keys() - seen)]


def _student(folder: str, name: str, logins: list[str], folders: dict[str, str]) -> Student:
    logins = list(dict.fromkeys(filter(None, logins)))
    label = logins[0] if logins else name or folder
    return Student(label, name, [*logins, folder], folders=folders, lasting=set(map(id_key, logins)))


def _agree(known: Student, record: Student, login: str) -> bool:
    """Two systems can use one number for two people."""
    return not (login.isdecimal() and known.name and record.name) or could_be_one_name(known.name, record.name)


def _have_other_ids(known: Student, record: Student) -> bool:
    """Namesakes, whom the same system has numbered differently."""
    return all(each.id.isdecimal() and id_key(each.id) in each.lasting for each in (known, record))


def _joined(known: Student, record: Student) -> Student:
    known.folders |= record.folders
    known.lasting |= record.lasting
    known.logins, known.name = list(dict.fromkeys([*known.logins, *record.logins])), known.name or record.name
    return known
