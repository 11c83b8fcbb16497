"""Finding the assignment's column in an LMS's grade sheet, and what it is out of."""

import re
from collections.abc import Iterable
from itertools import takewhile

from autograder.basics.errors import CourseError
from autograder.basics.spelling import unpadded
from autograder.lms.roster import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE, MOODLE_GRADES, Roster
from autograder.lms.tables import read_mark, tidy_headings

# Each system's mark of an assignment's column; the group is its title.
TITLES = {
    CANVAS: r"(.+) \(\d+\)",
    BLACKBOARD: r"(?!(?:weighted )?total \[)(.+?) ?\[total pts.*",
    BRIGHTSPACE: r"(.+) points grade\b.*",
}
ANY_ASSIGNMENT = (*MOODLE_GRADES, "mark", "score")  # headings in a sheet that is for one assignment
IDLE_WORDS = {"lesson", "week"}


def grade_column(roster: Roster, assignment: str, wanted: str | None, downloaded_as: Iterable[str] = ()) -> int:
    """`downloaded_as` holds the titles that the LMS's own download gave the assignment."""
    table = roster.table
    pattern = TITLES.get(roster.system, "(.+)")
    titles = {place: m[1] for place, heading in enumerate(table.headings) if (m := re.fullmatch(pattern, heading))}
    if wanted:
        (text,) = tidy_headings([wanted])
        found = [place for place, heading in enumerate(table.headings) if text in (heading, titles.get(place))]
        part = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)")  # or HW1 would be found in HW10
        found = found or [place for place, heading in enumerate(table.headings) if part.search(heading)]
    else:
        words = _words(assignment)
        ours = [words, *map(_words, downloaded_as), *([words[1:]] if words[1:] and words[0].isdecimal() else [])]
        found = [place for place, title in titles.items() if _words(title) in ours]
        if not found and roster.system not in TITLES:
            found = [place for place, title in titles.items() if title in ANY_ASSIGNMENT]
    if len(found) != 1:
        choices = "; ".join(table.header.cells[place] for place in found or titles or range(len(table.headings)))
        raise CourseError(f"Which column of {table.name} is for {assignment}? Name it with --column. It has: {choices}")
    return found[0]


def maximum_of(roster: Roster, column: int) -> float | None:
    """None if the sheet does not say. Marks are scaled by it, so one that cannot be read is an error."""
    texts = set(_stated_maxima(roster, column)) - {""}
    values = {read_mark(_ungrouped(text, roster)) for text in texts}
    if None in values or len(values) > 1:
        raise CourseError(f"{roster.table.name} gives the maximum mark as {' and '.join(map(repr, sorted(texts)))}.")
    return values.pop() if values else None


def _stated_maxima(roster: Roster, column: int) -> list[str]:
    table = roster.table
    if roster.system == CANVAS:  # its Points Possible row may have any label, or none. Another says "Manual Posting"
        above_students = takewhile(lambda row: not row[table.column("id")], table.rows)
        return [row[column] for row in above_students if re.search(r"[\d#]", row[column])] or [
            row[column] for row in table.rows if row[0].casefold() == "points possible"
        ]
    if roster.system == MOODLE:
        place = table.column("maximum grade")
        if place is None and table.headings[column] != "grade":  # in another language, it is known by its place
            place = column + 1
        return [student.row[place] for student in roster.students]
    return re.findall(r"(?:total pts:|maxpoints:)\D*(\d+(?:[.,]\d+|[ '’]\d{3}\b)*)", table.headings[column])


def _ungrouped(text: str, roster: Roster) -> str:
    """Without the signs that group its thousands."""
    number = re.fullmatch(r"([1-9]\d{0,2}(?:([.,\s'’])\d{3})+)((?!\2)[.,]\d+)?", text)
    if not number:
        return text
    is_decimal_sign = number[2] == ("," if roster.table.uses_decimal_comma else ".")
    could_be_decimals = is_decimal_sign and not number[3] and text.count(number[2]) == 1
    if could_be_decimals and not (roster.system == BLACKBOARD and text.endswith("0")):  # it writes no needless zeros
        return text
    return number[1].replace(number[2], "") + (number[3] or "")


def _words(title: str) -> list[str]:
    words = [unpadded(word) for word in re.findall(r"[^\W\d_]+|\d+", tidy_headings([title])[0])]
    return [word for word in words if word not in IDLE_WORDS] if sum(map(str.isalpha, words)) > 1 else words
