"""Working a declaration out into a sheet: every question, answer and mistaken value, as plain data."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from random import Random
from typing import Any

from course_lib.answers.descriptions import describe_form
from course_lib.answers.form import Given, Match, Unreadable
from course_lib.checking.calls import call
from course_lib.checking.follow_through import work_out
from course_lib.checking.functions import raised
from course_lib.checking.sheet import CaseSheet, FormulaSheet, Known, PartSheet, Sheet, VariantSheet, given_from
from course_lib.checking.values import read_answer
from course_lib.exercises.authoring.declaration import (
    Case,
    Declaration,
    Exercise,
    FunctionExercise,
    Part,
    blamed_on,
    written,
)
from course_lib.exercises.authoring.variants import all_right, mistaken_values
from course_lib.plain import as_code, decode, encode

MAX_LUCKY = 5  # of the mistakes that reach the right answer, a worked solution names the likeliest


def build_sheet(
    exercise: Declaration, seed: str, drawn: list[Any] | None = None, tolerance: float | None = None
) -> Sheet:
    """`drawn` is the data of each variant, for an exercise that has them. `seed` draws hidden inputs.

    `tolerance` is the course's, for the numbers that do not set their own.
    """
    with blamed_on(exercise):
        if isinstance(exercise, FunctionExercise):
            sheet = _function_sheet(exercise, seed)
        else:
            sheet = _value_sheet(exercise, drawn, tolerance)
    return sheet | {"topic": exercise.topic, "minutes": exercise.minutes}


def _value_sheet(exercise: Exercise, drawn: list[Any] | None, tolerance: float | None) -> Sheet:
    variants = []
    for data in drawn or [encode(exercise.data)]:
        with blamed_on(exercise, given := given_from(data)):
            variants.append(_variant(exercise, data, given))
    parts = [_part_sheet(part, tolerance) for part in exercise.parts]
    sheet = Sheet(
        id=exercise.id, title=exercise.title, hints=list(exercise.hints), drawn=bool(drawn), parts=parts,
        variants=variants,
    )  # fmt: skip
    return sheet | {"revise": exercise.revise} if exercise.revise else sheet


def _part_sheet(part: Part, tolerance: float | None) -> PartSheet:
    form, note = describe_form(part.form), part.note or part.form.how()
    if (number := form.get("item", form))["form"] == "number":
        number["tolerance"] = tolerance if number["tolerance"] is None else number["tolerance"]
        note += "" if number["tolerance"] is None else f" (to within {100 * number['tolerance']:g}%)"
    mistakes = {mistake.name: mistake.message for mistake in part.mistakes}
    return PartSheet(name=part.name, form=form, note=note, step=part.step, mistakes=mistakes)


def _variant(exercise: Exercise, data: Any, given: Given) -> VariantSheet:
    known: dict[str, Known] = {}
    mistaken_code = {}
    menus: dict[str, list[str]] = {}
    question = written(exercise.question, given)
    for part in exercise.parts:
        wrong = mistaken_values(part, given)
        known[part.name] = [(part.form.expect(value, given), None) for value in all_right(part.answer(given))]
        known[part.name] += [(part.form.expect(value, given), name) for name, value in wrong.items()]
        mistaken_code[part.name] = {name: f"{part.name} = {as_code(value)}" for name, value in wrong.items()}
        menus.setdefault(part.form.menu(), []).append(f"`{part.name}`")
    for menu, names in menus.items():
        if menu:
            question += f"\n\nOptions for {', '.join(names)}:\n\n{menu}" if len(exercise.parts) > 1 else f"\n\n{menu}"
    solution = written(exercise.solution, given) + ("" if exercise.draw else _coincidences(exercise, known))
    variant = VariantSheet(given=data, question=question, solution=solution, known=known, mistaken_code=mistaken_code)
    variant["rights"] = encode([all_right(part.answer(given))[0] for part in exercise.parts])
    if formulas := _formulas(exercise, given, known):
        variant["follows"] = formulas
    if exercise.figures:
        variant["figures"] = exercise.figures(given)
    return variant


def _formulas(exercise: Exercise, given: Given, known: dict[str, Known]) -> dict[str, FormulaSheet]:
    """Each is tried on the right values of the parts before it."""
    formulas, values = {}, dict[str, Any]()
    for part in exercise.parts:
        if part.follows and (formula := part.follows(given)):
            if not formula["parts"] or not values.keys() >= set(formula["parts"].values()):
                raise ValueError(f"{part.name} must follow from answers that are asked for before it")
            result = work_out(formula, values)
            reading, rights = part.form.expect(result, given), [each for each, name in known[part.name] if not name]
            if not any(part.form.match(reading, right) is Match.SAME for right in rights):
                raise ValueError(f"from the right values, the formula that {part.name} follows gives {result}")
            formulas[part.name] = formula
        values[part.name] = part.form.value(all_right(part.answer(given))[0], given)
    return formulas


def _coincidences(exercise: Exercise, known: dict[str, Known]) -> str:
    """Tidy numbers can forgive a wrong method, and whoever used one should be told."""
    lucky: dict[str, list[str]] = {}
    for part in exercise.parts:
        rights = [reading for reading, name in known[part.name] if not name]
        mistaken = {name: reading for reading, name in known[part.name] if name}
        others = list(mistaken.values())
        names = [name for name in mistaken if any(part.form.credit(mistaken[name], r, others) == 1 for r in rights)]
        for mistake in part.mistakes:
            if mistake.name in names:
                lucky.setdefault(mistake.message, []).append(f"`{part.name}`")
    if not lucky:
        return ""
    lines = "\n".join(f"- For {' and '.join(names)}: “{message}”" for message, names in list(lucky.items())[:MAX_LUCKY])
    return (
        "\n\n**Right by coincidence?** On these numbers a wrong method can reach the right value, so the check "
        f"cannot see it. On other numbers it would be told:\n\n{lines}"
    )


def _function_sheet(exercise: FunctionExercise, seed: str) -> Sheet:
    part = PartSheet(
        name=exercise.name,
        form=describe_form(exercise.returns),
        note=exercise.returns.how(),
        step=exercise.step,
        mistakes={mistake.name: mistake.message for mistake in exercise.mistakes},
        keeps_arguments=True,
    )
    bugs = {
        mistake.name: code_binding(exercise.name, mistake.gives)
        for mistake in exercise.mistakes
        if mistake.gives.__name__ != "<lambda>"
    }
    variant = VariantSheet(
        given=encode({}), question=exercise.question.strip(), solution=exercise.solution.strip(),
        mistaken_code={exercise.name: bugs},
    )  # fmt: skip
    return Sheet(
        id=exercise.id, title=exercise.title, hints=list(exercise.hints), drawn=False, parts=[part],
        variants=[variant],
        function={
            "tools": list(exercise.tools) if exercise.from_scratch else None,
            "seconds": exercise.seconds,
            "examples": [_case(exercise, case, exercise.show_expected) for case in exercise.examples],
            "hidden": [_case(exercise, case, False) for case in exercise.hidden(Random(f"{seed}/{exercise.id}"))],
        },
    )  # fmt: skip


def _case(exercise: FunctionExercise, case: Case, show_expected: bool) -> CaseSheet:
    arguments, form = encode(case.arguments), exercise.returns
    given = given_from(arguments)
    rights = all_right(exercise.reference(*decode(arguments).values()))
    known: Known = [(form.expect(value, given), None) for value in rights]
    for mistake in exercise.mistakes:
        outcome = call(mistake.gives, arguments)
        try:
            failed = "raised" in outcome
            reading = raised(outcome["raised"]) if failed else read_answer(form, decode(outcome["returned"]), given)
        except Unreadable:
            continue
        known.append((reading, mistake.name))
    expected = as_code(rights[0], limit=240) if show_expected else ""
    return CaseSheet(kind=case.kind, arguments=arguments, expected=expected, known=known)


def code_binding(target: str, function: Callable[..., Any]) -> str:
    """A notebook cell that sets `target` to `function`, with the source of the course's helpers that it calls."""
    functions = [inspect.unwrap(function)]
    lines: dict[str, None] = {}
    for each in functions:
        for name, value in _names_used_by(each).items():
            module = getattr(value, "__module__", "")
            if inspect.ismodule(value):
                lines[f"import {value.__name__} as {name}"] = None
            elif inspect.isfunction(value) and module.startswith(("course_lib.exercises", "course_lib.reference")):
                functions += [value] if value not in functions else []
            elif hasattr(value, "__name__"):
                lines[f"from {module} import {value.__name__} as {name}"] = None
            elif isinstance(value, int | float | str):
                lines[f"{name} = {value!r}"] = None
    sources = [_source_of(each) for each in reversed(functions)]
    body = textwrap.indent("\n".join([*lines, *sources, f"return {function.__name__}"]), "    ")
    return f"from __future__ import annotations\ndef my_attempt():\n{body}\n{target} = my_attempt()"


def _names_used_by(function: Any) -> dict[str, Any]:
    codes = [function.__code__]
    for code in codes:
        codes += [constant for constant in code.co_consts if inspect.iscode(constant)]
    names = (name for code in codes for name in code.co_names if name in function.__globals__)
    return {name: function.__globals__[name] for name in names} | dict(inspect.getclosurevars(function).nonlocals)


def _source_of(function: Callable[..., Any]) -> str:
    """Without its decorators."""
    source = textwrap.dedent(inspect.getsource(function))
    return "".join(source.splitlines(keepends=True)[ast.parse(source).body[0].lineno - 1 :])
