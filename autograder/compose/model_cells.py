"""Lifting an exercise's answer cell out of its lesson, with whatever it needs from the cells above."""

import ast
import inspect
import re
import textwrap
from dataclasses import dataclass

from nbgrader.utils import is_solution

from autograder.compose.catalogue import Entry
from autograder.rebuild.names import Names, as_python, names_in, statements
from autograder.release.lesson_layout import ASK, SOLUTION
from course_lib.exercises.authoring.declaration import FunctionExercise
from course_lib.exercises.authoring.sheets import code_binding

ALWAYS_THERE = {"np", "Leaf", "Split", "Lesson", "lesson", "student_id"}  # from a composed master's first cells
BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"


@dataclass
class Lifted:
    given: str  # code that students get, in a cell above the question
    answer: str  # without its `lesson.ask`
    data_name: str  # what the answer calls the question's data


@dataclass(eq=False)
class _Statement:
    source: str
    names: Names
    is_public: bool
    is_tool: bool  # an import or a definition


def lifted(entry: Entry) -> Lifted:
    """What only the model answer uses goes inside its solution, where students never see it."""
    if not entry.answer_cell:
        return Lifted("", f"{BEGIN}\n{_from_declaration(entry)}\n{END}", f"my_{entry.exercise.id}")
    ask = ASK.search(entry.answer_cell)
    answer, data_name = ASK.sub("", entry.answer_cell).strip("\n"), (ask and ask[1]) or ""
    above, needed = _statements_above(entry), names_in(answer).needs - {data_name}
    shown = set(names_in(SOLUTION.sub(r"\1pass", answer)).needs) - {data_name}
    if isinstance(entry.exercise, FunctionExercise):
        code = " ".join(re.findall("`([^`]+)`", " ".join([entry.exercise.question, *entry.exercise.hints])))
        tools = {name for each in above if each.is_tool and each.is_public for name in each.names.binds}
        shown |= set(re.findall(r"(?<![.\w])\w+", code)) & (needed | tools) - names_in(answer).binds
    given = [each for each in _behind(shown, above) if each.is_public]
    hidden = "\n".join(each.source for each in _behind(set(needed), above) if each not in given)

    def with_hidden(marker: re.Match[str]) -> str:
        return f"{marker[0]}\n{textwrap.indent(hidden, marker[1])}" if hidden else marker[0]

    answer = re.sub(r"(?m)^([ \t]*)[^\n]*BEGIN SOLUTION[^\n]*", with_hidden, answer, count=1)
    return Lifted("\n".join(each.source for each in given), answer, data_name)


def without_markers(answer_cell: str) -> str:
    return re.sub(r"(?m)^.*(BEGIN|END) SOLUTION.*\n?", "", ASK.sub("", answer_cell)).strip("\n")


def _from_declaration(entry: Entry) -> str:
    exercise = entry.exercise
    if isinstance(exercise, FunctionExercise):
        return code_binding(exercise.name, inspect.unwrap(exercise.reference))
    return f'{", ".join(part.name for part in exercise.parts)} = lesson.model("{entry.id}")'


def _statements_above(entry: Entry) -> list[_Statement]:
    found = []
    for cell in entry.cells_above:
        source = as_python(cell.source) if cell.cell_type == "code" else ""
        for node in statements(source) or []:
            first = min([node.lineno, *(each.lineno for each in getattr(node, "decorator_list", []))])
            text = "\n".join(source.split("\n")[first - 1 : node.end_lineno])
            is_tool = isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef)
            found.append(_Statement(text, names_in(text), not is_solution(cell), is_tool))
    return found


def _behind(names: set[str], above: list[_Statement]) -> list[_Statement]:
    """The statements that last set these names, and those that they need in turn, in their order."""
    wanted, found = names - ALWAYS_THERE, list[_Statement]()
    for statement in reversed(above):
        if statement.names.binds & wanted and "lesson" not in statement.names.uses:
            found.insert(0, statement)
            wanted = (wanted - statement.names.binds) | (statement.names.needs - ALWAYS_THERE)
    return found
