"""An LMS's grade sheet as a list of students, and finding one of them."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from autograder.lms.tables import Row, Table, read_table

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE, PLAIN = "Canvas", "Moodle", "Blackboard", "Brightspace", "plain"
ID_HEADINGS = ("student id", "id", "username", "login", "student", "email")
LOGIN_HEADINGS = (
    *ID_HEADINGS[:4],
    "sis user id",
    "sis login id",
    "orgdefinedid",
    "id number",
    "email",
    "email address",
)
# Moodle's headings are in the instructor's language.
MOODLE_IDS = ("identifier", "identifiant", "identificador", "identificativo", "identificatie", "kennung", "id")
MOODLE_GRADES = ("grade", "bewertung", "note", "calificación", "nota", "valutazione", "cijfer", "beoordeling", "betyg")
PARTICIPANT = re.compile(r"[^\W\d][^\d]*?(\d+)")


@dataclass(eq=False)
class Enrolled:
    id: str
    name: str
    logins: list[str]
    row: Row


def plain_name(text: str) -> str:
    """The same for "Doe, Jane" and "jane doe", and for an id whose leading zeros a spreadsheet dropped."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return " ".join(sorted(word.lstrip("0") or "0" for word in re.findall(r"[^\W_]+", letters)))


def _header_score(headings: list[str]) -> int:
    known = {*LOGIN_HEADINGS, *MOODLE_IDS, *MOODLE_GRADES, "student", "end-of-line indicator"}
    return sum(heading in known for heading in headings)


class Roster:
    def __init__(self, path: Path) -> None:
        self.table = read_table(path, _header_score, "a column of student ids, such as ID, Identifier or Username")
        self.system = _system_of(self.table)
        self.students = [student for row in self.table.rows if (student := self._student_in(row))]
        self._indexes: list[dict[str, list[Enrolled]]] = [defaultdict(list) for _ in range(4)]
        for student in self.students:
            keys = [[student.id.casefold()], [student.id.lstrip("0").casefold()], student.logins, [student.name]]
            keys[2:] = [[plain_name(text) for text in texts] for texts in keys[2:]]
            for index, texts in zip(self._indexes, keys, strict=True):
                for text in set(texts) - {""}:
                    index[text].append(student)

    def find(self, student: str, name: str, system: str) -> list[Enrolled]:
        """Everyone whom a submission could belong to, on the best evidence. More than one is no match."""
        exact, unpadded, by_login, by_name = self._indexes
        by_id = exact.get(student.casefold()) or unpadded.get(student.lstrip("0").casefold(), [])
        if system == BRIGHTSPACE:  # its downloads use a number that its sheets usually lack
            named = by_name.get(plain_name(name), [])
            return [each for each in by_id if each in named or not each.name] or named
        if system in (PLAIN, ""):
            return by_id or by_login.get(plain_name(student)) or by_name.get(plain_name(student), [])
        return by_id

    def _student_in(self, row: Row) -> Enrolled | None:
        table = self.table
        own_ids = {CANVAS: ["id"], BLACKBOARD: ["username"], BRIGHTSPACE: ["orgdefinedid", "username"]}
        texts = [row[table.column(heading)] for heading in own_ids.get(self.system, ID_HEADINGS)]
        student = next(filter(None, (text.lstrip("#'").removesuffix(".0") for text in texts)), "")
        name = " ".join(filter(None, [row[table.column("first name")], row[table.column("last name")]]))
        name = name or row[table.column("full name", "name", "student")]
        if self.system == MOODLE:
            first = moodle_id_column(table)
            participant = PARTICIPANT.fullmatch(row[first])
            student, name = participant[1] if participant else "", name or row[first + 1]
        logins = [row[table.column(heading)].lstrip("#'") for heading in LOGIN_HEADINGS]
        return Enrolled(student, name, [login for login in logins if login], row) if student else None


def match_students(roster: Roster, names: dict[str, str], system: str) -> tuple[dict[str, Enrolled], dict[str, str]]:
    """Each student's row, and for those who do not have exactly one to themselves, the reason."""
    claims: dict[Enrolled, list[str]] = defaultdict(list)
    doubts = {}
    for student, name in names.items():
        who = f"{student} ({name})" if name else student
        matches = roster.find(student, name, system)
        if len(matches) == 1:
            claims[matches[0]].append(student)
        elif matches:
            doubts[student] = f"{who} could be {' or '.join(match.id for match in matches)} in {roster.table.name}"
        else:
            doubts[student] = f"{who} is not in {roster.table.name}"
    for enrolled, students in claims.items():
        if len(students) > 1:
            doubts |= dict.fromkeys(
                students, f"{' and '.join(students)} both match {enrolled.id} in {roster.table.name}"
            )
    return {students[0]: enrolled for enrolled, students in claims.items() if len(students) == 1}, doubts


def moodle_id_column(table: Table) -> int:
    return table.column(*MOODLE_IDS) or 0


def _system_of(table: Table) -> str:
    headings = set(table.headings)
    if "end-of-line indicator" in headings or "orgdefinedid" in headings:
        return BRIGHTSPACE
    if {"student", "id"} <= headings:
        return CANVAS
    if any("[total pts" in heading for heading in headings):
        return BLACKBOARD
    ids = [row[moodle_id_column(table)] for row in table.rows]
    participants = ids and all(PARTICIPANT.fullmatch(text) for text in ids if text)
    if "identifier" in headings or (
        participants and not headings.isdisjoint(MOODLE_GRADES) and "student" not in headings
    ):
        return MOODLE
    return PLAIN
