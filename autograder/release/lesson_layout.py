"""Laying out a lesson's exercises for students: the question above, and blanks that do not raise."""

import ast
import re
import textwrap
from dataclasses import dataclass, field

from nbformat import NotebookNode, v4
from nbgrader.utils import is_locked, is_solution

from autograder.basics.errors import CourseError
from autograder.course.blueprint import NAME_CELL, NAME_VARIABLE
from autograder.rebuild.names import names_in, statements
from course_lib.checking.sheet import Sheet, given_from

CHECK = re.compile(r"(?m)^lesson\.check\(\s*[\"']([\w./-]+)[\"']")
ASK = re.compile(r"(?m)^(?:(\w+) = )?lesson\.ask\([\"']([\w./-]+)[\"']\)[ \t]*\n*")
SOLUTION = re.compile(r"(?ms)^([ \t]*)[^\n]*BEGIN SOLUTION.*?END SOLUTION[^\n]*$")


@dataclass
class Layout:
    """By grade id."""

    blanks: dict[str, str] = field(default_factory=dict)
    exercises: dict[str, str] = field(default_factory=dict)


def grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def _is_check(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and is_locked(cell) and bool(CHECK.search(cell.source))


def is_exercise(cell: NotebookNode) -> bool:
    """Whether the cell asks or checks a declared exercise."""
    return _is_check(cell) or (_is_code_answer(cell) and bool(ASK.search(cell.source)))


def lay_out(notebook: NotebookNode, sheets: dict[str, Sheet]) -> Layout:
    """Lifts each `lesson.ask` out of its answer cell, in place. An exercise with no check cell carries no marks."""
    layout = Layout(blanks={NAME_CELL: f'{NAME_VARIABLE} = ""'})
    variables: dict[str, str] = {}  # the exercise that sets each
    for answer, check in exercise_cells(notebook.cells):
        ask = ASK.search(answer.source)
        if not (ask or check):
            continue
        sheet = _sheet_checked_by(check, sheets) if check else _declared(answer, ask[2] if ask else "", sheets)
        names = [part["name"] for part in sheet["parts"]]
        if sheet["id"] in layout.exercises.values():
            raise CourseError(f"cell {grade_id(answer)} is a second copy of exercise {sheet['id']}")
        if clash := next((name for name in names if name in variables), None):
            raise CourseError(
                f"{variables[clash]} and {sheet['id']} both set {clash}, so one notebook cannot hold both"
            )
        variables |= dict.fromkeys(names, sheet["id"])
        if (ask and ask[2] != sheet["id"]) or not names_in(answer.source).binds.issuperset(names):
            raise CourseError(f"cell {grade_id(answer)} should answer {sheet['id']}, and set {', '.join(names)}")
        if ask:
            place = notebook.cells.index(answer)
            points = check.metadata.nbgrader.get("points", 0) if check else 0
            notebook.cells[place:place] = _question_cells(sheet, ask[1], points)
            answer.source = answer.source.replace(ask[0], "", 1).lstrip("\n")
        layout.blanks[grade_id(answer)] = _blank(answer.source, sheet)
        layout.exercises |= {grade_id(cell): sheet["id"] for cell in (answer, check) if cell}
    return layout


def _is_code_answer(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and is_solution(cell)


def exercise_cells(cells: list[NotebookNode]) -> list[tuple[NotebookNode, NotebookNode | None]]:
    """Each answer cell with the check cell that follows it."""
    pairs: list[tuple[NotebookNode, NotebookNode | None]] = []
    for cell in cells:
        if _is_code_answer(cell):
            pairs.append((cell, None))
        elif _is_check(cell):
            if not pairs or pairs[-1][1] is not None:
                raise CourseError(f"cell {grade_id(cell)} has no answer cell of its own above it")
            pairs[-1] = (pairs[-1][0], cell)
    return pairs


def _declared(cell: NotebookNode, exercise: str, sheets: dict[str, Sheet]) -> Sheet:
    if exercise not in sheets:
        raise CourseError(f"cell {grade_id(cell)} is for the exercise {exercise}, which is not declared")
    return sheets[exercise]


def _sheet_checked_by(cell: NotebookNode, sheets: dict[str, Sheet]) -> Sheet:
    (exercise, *_) = CHECK.findall(cell.source)
    sheet = _declared(cell, exercise, sheets)
    wanted = f"lesson.check({exercise!r}, {', '.join(part['name'] for part in sheet['parts'])})"
    if [ast.unparse(statement) for statement in statements(cell.source) or []] != [wanted]:
        raise CourseError(f"cell {grade_id(cell)} must hold only {wanted}. Put other tests in a cell of their own")
    return sheet


def _question_cells(sheet: Sheet, data_name: str | None, points: float) -> list[NotebookNode]:
    worth = f" ({points:g} point{'' if points == 1 else 's'})" if points else ""
    heading = f"#### ✎ {sheet['title']}{worth}"
    if not (sheet["drawn"] or "figures" in sheet["variants"][0]):
        return [_locked(v4.new_markdown_cell(f"{heading}\n\n{sheet['variants'][0]['question']}"), sheet, "question")]
    whose = "in your own numbers" if sheet["drawn"] else "and its figure"
    lines = [f"# Run this cell to see the question {whose}.", f'lesson.ask("{sheet["id"]}");']
    if data_name:
        fields = ", ".join(f"{data_name}.{name}" for name in vars(given_from(sheet["variants"][0]["given"])))
        comment = textwrap.wrap(f"In code they are: {fields}", 90, initial_indent="# ", subsequent_indent="# ")
        lines[1:] = [*comment, f'{data_name} = lesson.ask("{sheet["id"]}")']
    source = "\n".join(lines)
    return [
        _locked(v4.new_markdown_cell(heading), sheet, "title"),
        _locked(v4.new_code_cell(source), sheet, "question"),
    ]


def is_question_cell(cell_id: str, sheets: dict[str, Sheet]) -> bool:
    """Whether the layout added it."""
    return any(cell_id == _cell_id(exercise, suffix) for exercise in sheets for suffix in ("title", "question"))


def _cell_id(exercise: str, suffix: str) -> str:
    return re.sub(r"[./]", "--", f"{exercise}-{suffix}")[-64:]


def _locked(cell: NotebookNode, sheet: Sheet, suffix: str) -> NotebookNode:
    cell.id = _cell_id(sheet["id"], suffix)
    cell.metadata.nbgrader = NotebookNode(
        grade=False, grade_id=cell.id, locked=True, schema_version=3, solution=False, task=False
    )
    return cell


def _blank(source: str, sheet: Sheet) -> str:
    lines = "\n".join(f"{part['name']} = ...  # {part['note']}" for part in sheet["parts"])

    def blank_region(region: re.Match[str]) -> str:
        inside_function = region[1] and "function" in sheet
        return f"{region[1]}return ...  # your code goes here" if inside_function else lines

    return SOLUTION.sub(blank_region, source) if SOLUTION.search(source) else lines
