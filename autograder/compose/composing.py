"""Writing a new master from exercises of the bank."""

import itertools
import re
from collections import Counter

import nbformat
from nbformat import NotebookNode, v4

from autograder.basics.errors import CourseError
from autograder.basics.files import replace_folder
from autograder.basics.summary import Summary
from autograder.compose.catalogue import FIXED, Entry, find_entries
from autograder.compose.choosing import spread
from autograder.compose.model_cells import lifted
from autograder.course.blueprint import NAME_CELL, NAME_VARIABLE
from autograder.course.folder import Course
from autograder.rebuild.filling import KERNEL
from autograder.rebuild.names import names_in
from course_lib.exercises.authoring.bank import Bank
from course_lib.exercises.authoring.renaming import answer_names, with_words_replaced

USUAL_COUNT = 10
MAX_EXERCISES = 300
SETUP = """import numpy as np

from course_lib import Leaf, Lesson, Split

lesson = Lesson("{}", whose=lambda: student_id)"""
HOW_TO_WORK = (
    "Run the next cell. Then type your login into the one after it and run that, since it chooses your numbers. "
    "For each question, put your answer in place of the `...`, run its cell, and run the check below it. "
    "The last check counts. Give a number as a fraction, or to four significant digits. "
    "A function must leave its arguments as they were, and use no scikit-learn unless its question says so."
)


def compose(course: Course, name: str, ids: list[str], lessons: list[str], count: int | None, exam: bool) -> Summary:
    """`count` is how many to take from the `lessons`, beside those that are named."""
    with course.locked():
        _check_name(course, name)
        entries = find_entries(course, list(dict.fromkeys(ids)))
        entries += spread(course, lessons, count or USUAL_COUNT, entries, exam) if lessons else []
        if len(entries) > MAX_EXERCISES:
            raise CourseError(f"A master can be composed of at most {MAX_EXERCISES} exercises.")
        notebook = nbformat.writes(master_of(name, entries, exam)) + "\n"
        replace_folder(course.folder("source", name), {f"{name}.ipynb": notebook.encode()})
    summary = Summary([f"{e.id}: {e.title} ({e.points:g} pt, {e.exercise.minutes} min)" for e in entries])
    summary.lines.append(f"{name}: {_size(entries)}. It is in {course.masters(name)[0]}")
    summary.lines.append(
        f"Edit it if you wish. Then: treecourse release {name}, or treecourse print {name} --versions 4"
    )
    if exam and (fixed := [entry.id for entry in entries if entry.kind == FIXED]):
        summary.notices.append(f"Students may hold the answers to {', '.join(fixed)}, whose numbers are the lesson's.")
    return summary


def _check_name(course: Course, name: str) -> None:
    if not re.fullmatch(r"[^\W_][\w-]{0,60}", name):
        raise CourseError(f"{name!r} cannot name an assignment. Use letters, digits, - and _.")
    folder = course.folder("source", name)
    if name.casefold() in map(str.casefold, course.assignments()) or (folder.exists() and any(folder.iterdir())):
        raise CourseError(f"{folder} already exists, and is never overwritten. Choose another name.")
    if course.store.has("blueprints", name):
        raise CourseError(f"An assignment called {name} has been released before. Choose another name.")
    if Bank(course.root).has(name):
        raise CourseError(f"{name} would share a folder of exercises with another assignment. Choose another name.")


def master_of(name: str, entries: list[Entry], exam: bool) -> NotebookNode:
    told = " This is an exam, so a check says only that your answer is readable." if exam else ""
    title = re.sub("[-_]+", " ", name)
    cells = [
        _cell("title", f"# {title[0].upper()}{title[1:]}\n\n{_size(entries)}.", "markdown"),
        _cell("how-to-work", HOW_TO_WORK + told, "markdown"),
        _cell("setup", SETUP.format(name)),
        _cell(NAME_CELL, f'{NAME_VARIABLE} = ""', solution=True),
    ]
    sharing = Counter(entry.exercise.id for entry in entries)
    ids, variables = {cell.id for cell in cells} | {"closing", "where"}, set[str]()
    for entry in entries:
        own = entry.exercise.id
        cell_id = _unused(own if sharing[own] == 1 else f"{entry.assignment.partition('-')[0]}_{own}", ids)
        cells += _exercise_cells(entry, cell_id, variables)
    cells += [_cell("where", "## Where am I?", "markdown"), _cell("closing", "lesson.progress(globals())")]
    return v4.new_notebook(cells=cells, metadata=KERNEL | ({"treecourse": {"exam": True}} if exam else {}))


def _exercise_cells(entry: Entry, cell_id: str, variables: set[str]) -> list[NotebookNode]:
    model, names = lifted(entry), answer_names(entry.exercise)
    variables |= names_in(model.given).binds - set(names)
    renames = {name: _unused(name, variables) for name in [*names, *filter(None, [model.data_name])]}
    ask = f"{renames[model.data_name]} = " if model.data_name else ""
    answer = f'{ask}lesson.ask("{entry.id}")\n{with_words_replaced(model.answer, renames)}'
    check = f'lesson.check("{entry.id}", {", ".join(renames[name] for name in names)})'
    return [
        *([_cell(f"{cell_id}-given", f"# The next question uses this.\n{model.given}")] if model.given else []),
        _cell(f"{cell_id}-answer", answer, solution=True),
        _cell(cell_id, check, points=entry.points),
    ]


def _unused(name: str, taken: set[str]) -> str:
    choices = itertools.chain([name], (f"{name}_{number}" for number in itertools.count(2)))
    taken.add(chosen := next(choice for choice in choices if choice not in taken))
    return chosen


def _size(entries: list[Entry]) -> str:
    points, minutes = sum(entry.points for entry in entries), sum(entry.exercise.minutes for entry in entries)
    return f"{len(entries)} question{'s' * (len(entries) != 1)}, {points:g} points, about {minutes} minutes"


def _cell(
    cell_id: str, source: str, kind: str = "code", solution: bool = False, points: float | None = None
) -> NotebookNode:
    marks: dict[str, object] = {
        "grade_id": cell_id,
        "grade": points is not None,
        "solution": solution,
        "locked": not solution,
    }
    marks |= {"schema_version": 3, "task": False} | ({} if points is None else {"points": points})
    new = v4.new_code_cell if kind == "code" else v4.new_markdown_cell
    return new(source, id=cell_id, metadata={"nbgrader": marks})
