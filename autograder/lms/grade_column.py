"""Finding the assignment's column in an LMS's grade sheet, and what it is out of."""

import re

from autograder.errors import CourseError
from autograder.lms.roster import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE, MOODLE_GRADES, Roster
from autograder.lms.tables import read_mark, tidy_headings

# Each system's mark of an assignment's column; the group is its title.
TITLES = {
    CANVAS: r"(.+) \(\d+\)",
    BLACKBOARD: r"(?!(?:weighted )?total \[)(.+?) ?\[total pts.*",
    BRIGHTSPACE: r"(.+) points grade\b.*",
}


def grade_column(roster: Roster, assignment: str, wanted: str | None) -> int:
    table = roster.table
    pattern = TITLES.get(roster.system, f"({'|'.join(MOODLE_GRADES)}|mark|score|{re.escape(assignment.casefold())})")
    titles = {place: m[1] for place, heading in enumerate(table.headings) if (m := re.fullmatch(pattern, heading))}
    if wanted:
        (text,) = tidy_headings([wanted])
        found = [place for place, heading in enumerate(table.headings) if text in (heading, titles.get(place))]
        found = found or [place for place, heading in enumerate(table.headings) if text in heading]
    elif len(titles) == 1:
        found = list(titles)
    else:
        found = [place for place, title in titles.items() if _words(assignment) <= _words(title)]
    if len(found) != 1:
        choices = "; ".join(table.header.cells[place] for place in found or titles or range(len(table.headings)))
        raise CourseError(f"Which column of {table.name} is for {assignment}? Name it with --column. It has: {choices}")
    return found[0]


def maximum_of(roster: Roster, column: int) -> float | None:
    """None if the sheet does not say. Marks are scaled by it, so one that cannot be read is an error."""
    texts = set(_stated_maxima(roster, column)) - {""}
    values = set(map(read_mark, texts))
    if None in values or len(values) > 1:
        raise CourseError(f"{roster.table.name} gives the maximum mark as {' and '.join(map(repr, sorted(texts)))}.")
    return values.pop() if values else None


def _stated_maxima(roster: Roster, column: int) -> list[str]:
    table = roster.table
    if roster.system == CANVAS:  # its Points Possible row, in any language; another may say "Manual Posting"
        return [row[column] for row in table.rows if row[table.column("student")] and not row[table.column("id")]][:1]
    if roster.system == MOODLE:
        place = table.column("maximum grade")
        if place is None and table.headings[column] != "grade":  # in another language, it is known by its place
            place = column + 1
        return [student.row[place] for student in roster.students]
    return re.findall(r"(?:total pts:|maxpoints:)\D*([\d.,]+)", table.headings[column])


def _words(title: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", title.casefold())) or {title.casefold()}
