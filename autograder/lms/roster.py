"""An LMS's grade sheet as a list of students, and finding one of them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from autograder.basics.errors import CourseError
from autograder.basics.spelling import could_be_one_name, id_key, in_ascii, letters_of, name_key, unpadded
from autograder.lms.tables import Row, Table, read_table

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE, PLAIN = "Canvas", "Moodle", "Blackboard", "Brightspace", "plain"
ID_HEADINGS = ("canvas user id", "student id", "id", "username", "login", "student", "email")
LOGIN_HEADINGS = (
    "canvas user id", "student id", "id", "username", "login", "login id", "sis user id", "sis login id",
    "orgdefinedid", "id number", "email", "email address",
)  # fmt: skip
# Moodle's headings are in the instructor's language.
MOODLE_IDS = ("identifier", "identifiant", "identificador", "identificativo", "identificatie", "kennung", "id")
MOODLE_GRADES = ("grade", "bewertung", "note", "calificación", "nota", "valutazione", "cijfer", "beoordeling", "betyg")
GROUP_HEADINGS = ("group", "group name", "gruppe", "groupe", "grupo", "gruppo", "groep", "grupp")
PARTICIPANT = re.compile(r"[^\W\d][^\d]*?(\d+)")


@dataclass(eq=False)
class Enrolled:
    id: str
    name: str
    logins: list[str]  # with the id
    group: str
    row: Row


def _header_score(headings: list[str]) -> int:
    known = {*LOGIN_HEADINGS, *MOODLE_IDS, *MOODLE_GRADES, "student", "end-of-line indicator"}
    return sum(heading in known for heading in headings)


class Roster:
    def __init__(self, path: Path) -> None:
        self.table = read_table(path, _header_score, "a column of student ids, such as ID, Identifier or Username")
        self.system = _system_of(self.table)
        self.students = [student for row in self.table.rows if (student := self._student_in(row))]
        self.is_group_work = False  # a column of groups alone may mean tutorial groups
        self._by_id = self._index(lambda each: [id_key(each.id)])
        self._by_unpadded_id = self._index(lambda each: [unpadded(id_key(each.id))])
        self._by_login = self._index(lambda each: [unpadded(id_key(login)) for login in each.logins])
        self._by_name = self._index(lambda each: [name_key(each.name)])
        self._by_ascii_name = self._index(lambda each: [name_key(in_ascii(text)) for text in (each.name, each.id)])
        self._by_group = self._index(lambda each: [letters_of(each.group)])

    def take_groups(self, listing: "Roster") -> None:
        """From a sheet that the instructor says holds this assignment's groups."""
        if listing.table.column(*GROUP_HEADINGS) is None:
            raise CourseError(f"{listing.table.name} has no column called Group or group_name.")
        for member, group in [(member, member.group) for member in listing.students]:
            for each in next(filter(None, (self.with_login(login) for login in member.logins)), []):
                each.group = group
        self._by_group, self.is_group_work = self._index(lambda each: [letters_of(each.group)]), True

    def with_id(self, student: str) -> list[Enrolled]:
        return self._by_id.get(id_key(student)) or self._by_unpadded_id.get(unpadded(id_key(student)), [])

    def with_login(self, text: str) -> list[Enrolled]:
        return self.with_id(text) or self._by_login.get(unpadded(id_key(text)), [])

    def with_name(self, name: str) -> list[Enrolled]:
        return self._by_name.get(name_key(name), [])

    def with_name_unaccented(self, name: str) -> list[Enrolled]:
        """Jose may be José, but Lé is not Lê."""
        alike = self._by_ascii_name.get(name_key(in_ascii(name)), [])
        return [each for each in alike if name.isascii() or (each.name or each.id).isascii()]

    def group_called(self, name: str) -> list[Enrolled]:
        members = self._by_group.get(letters_of(name), [])
        return members if len({each.group for each in members}) == 1 else []

    def group_behind(self, student: str, name: str, system: str) -> list[Enrolled]:
        """Canvas and Moodle name a group's files after it. Canvas adds a member's id, Moodle the group's."""
        by_id = self.with_id(student)
        if system == MOODLE:
            if len(by_id) == 1 and by_id[0].group and letters_of(name) == letters_of(by_id[0].group + by_id[0].name):
                name = by_id[0].group
            return self.group_called(name)
        if system == CANVAS and len(by_id) == 1:
            members = self.group_called(by_id[0].group if self.is_group_work else name)
            return members if by_id[0] in members else []
        return []

    def find(self, student: str, name: str, system: str) -> list[Enrolled]:
        """Everyone whom a submission could belong to, on the best evidence. More than one is no match."""
        if system in (PLAIN, ""):
            return self.with_login(student) or self.with_name(student)
        by_id = self.with_id(student)
        if system == BRIGHTSPACE:  # its downloads use a number that its sheets usually lack
            named = self.with_name(name)
            return [each for each in by_id if each in named or not each.name] or named
        if system == MOODLE:  # it numbers participants anew for each assignment, and numbers groups in the same way
            return [each for each in by_id if could_be_one_name(name, each.name)]
        return by_id

    def _index(self, keys: Callable[[Enrolled], Iterable[str]]) -> dict[str, list[Enrolled]]:
        index = defaultdict(list)
        for student in self.students:
            for key in set(keys(student)) - {""}:
                index[key].append(student)
        return dict(index)

    def _student_in(self, row: Row) -> Enrolled | None:
        table = self.table
        own_ids = {CANVAS: ["id"], BLACKBOARD: ["username"], BRIGHTSPACE: ["orgdefinedid", "username"]}
        texts = [row[table.column(heading)] for heading in own_ids.get(self.system, ID_HEADINGS)]
        student = next(filter(None, (text.lstrip("#'").removesuffix(".0") for text in texts)), "")
        parts = [row[table.column("first name", "firstname")], row[table.column("last name", "lastname")]]
        name = " ".join(filter(None, parts)) or row[table.column("full name", "name", "student")]
        if self.system == MOODLE:
            first = moodle_id_column(table)
            participant = PARTICIPANT.fullmatch(row[first])
            student = participant[1] if participant else ""
            if not name and table.headings[first] != "identifier" and table.column(*MOODLE_GRADES) != first + 1:
                name = row[first + 1]  # in another language, it is known by its place
        logins = [student, *(row[table.column(heading)].lstrip("#'") for heading in LOGIN_HEADINGS)]
        group = row[table.column(*GROUP_HEADINGS)]
        return Enrolled(student, name, list(dict.fromkeys(filter(None, logins))), group, row) if student else None


def moodle_id_column(table: Table) -> int:
    return table.column(*MOODLE_IDS) or 0


def _system_of(table: Table) -> str:
    headings = set(table.headings)
    if "end-of-line indicator" in headings or "orgdefinedid" in headings:
        return BRIGHTSPACE
    if "id" in headings and not headings.isdisjoint({"student", "lastname", "sis user id", "sis login id"}):
        return CANVAS
    if any("[total pts" in heading for heading in headings):
        return BLACKBOARD
    ids = [row[moodle_id_column(table)] for row in table.rows]
    participants = ids and all(PARTICIPANT.fullmatch(text) for text in ids if text)
    if "identifier" in headings or (
        participants
        and not headings.isdisjoint(MOODLE_GRADES)
        and headings.isdisjoint({"student", "username", "login"})
    ):
        return MOODLE
    return PLAIN
