"""Which rows of a sheet each submission's mark belongs in. Where that is in doubt, none."""

from collections import defaultdict
from dataclasses import dataclass, field

from autograder.course.collected import Person
from autograder.lms.roster import BRIGHTSPACE, MOODLE, PLAIN, Enrolled, Roster


@dataclass
class Matches:
    """By the submission's folder."""

    rows: dict[str, list[Enrolled]] = field(default_factory=dict)
    groups: set[str] = field(default_factory=set)
    doubts: dict[str, str] = field(default_factory=dict)
    in_doubt: set[Enrolled] = field(default_factory=set)


def match_students(roster: Roster, people: dict[str, Person], system: str) -> Matches:
    matches, file = Matches(), roster.table.name
    claims: dict[Enrolled, list[str]] = defaultdict(list)
    loose: dict[str, list[Enrolled]] = {}
    for student, person in people.items():
        name = person["name"]
        members = roster.group_behind(student, name, system) or [
            each for member in person.get("members", {}) for each in roster.with_id(member)
        ]
        found = members or roster.find(student, name, system)
        if not found and system == PLAIN:  # a folder's name may be a shortened or tidied id
            found = next(filter(None, map(roster.with_id, person["logins"])), [])
        if not found and system in (PLAIN, "", BRIGHTSPACE):
            found = loose[student] = roster.with_name_unaccented(name if system == BRIGHTSPACE else student)
        who = f"{student} ({name})" if name else student
        if members or len(found) == 1:
            matches.rows[student] = found
            matches.groups |= {student} if members else set()
            for each in found:
                claims[each].append(student)
        elif found:
            matches.doubts[student] = f"{who} could be {' or '.join(each.id for each in found)} in {file}"
            matches.in_doubt.update(found)
        elif system == MOODLE and (other := roster.with_id(student)):
            matches.doubts[student] = (
                f"{who} is not in {file}, where that number is {other[0].name}'s. "
                "Is it this assignment's worksheet, and for group work does it have the Group column?"
            )
        else:
            matches.doubts[student] = f"{who} is not in {file}"

    for enrolled, students in claims.items():
        surely = [student for student in students if student not in loose]
        for student in students if len(students) > 1 else []:
            if surely != [student]:
                matches.doubts[student] = f"{' and '.join(students)} both match {enrolled.id} in {file}"
                matches.in_doubt.update(matches.rows.pop(student, []))
    return matches
