"""Small mechanical changes to each model answer. Every one that is wrong must lose marks.

python -m tests.mutants 05-pruning [EXERCISE] [--seeds 5]
"""

import argparse
import ast
import contextlib
import copy
import json
import tomllib

from course_lib.answers.predictions import Predictions
from course_lib.checking.calls import TookTooLong, call, stopped_after
from course_lib.checking.functions import failure_of
from course_lib.exercises.authoring import FunctionExercise
from tests.courses import marks_of, read_cells
from tests.lessons import ROOT, declarations, sheet_of

SECONDS = 1  # after which a mutant is taken to loop for ever
OPERATORS = {
    ast.Lt: [ast.LtE, ast.Gt], ast.LtE: [ast.Lt, ast.GtE], ast.Gt: [ast.GtE, ast.Lt], ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE], ast.NotEq: [ast.Eq], ast.In: [ast.NotIn], ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot], ast.IsNot: [ast.Is], ast.And: [ast.Or], ast.Or: [ast.And], ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd], ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv], ast.FloorDiv: [ast.Div], ast.Pow: [ast.Mult],
    ast.Mod: [ast.FloorDiv],
}  # fmt: skip
NAMES = {
    "min": ["max"], "max": ["min"], "argmin": ["argmax"], "argmax": ["argmin"], "mean": ["median", "sum"],
    "sum": ["mean", "max"], "any": ["all"], "all": ["any"], "log": ["log2"], "log2": ["log"], "unique": ["sort"],
    "minimum": ["maximum"], "maximum": ["minimum"], "true": ["false"], "false": ["true"], "zeros": ["ones"],
}  # fmt: skip
NEEDLESS_CALLS = ("abs", "copy", "dict", "sorted", "sort", "sqrt", "exp", "cumsum")


def changes_of(node):
    """What a student might have written in the place of this node."""
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        yield from (_with(node, op=other()) for other in OPERATORS.get(type(node.op), []))
    match node:
        case ast.Compare(ops=[op, *rest]):
            yield from (_with(node, ops=[other(), *rest]) for other in OPERATORS[type(op)])
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool() as value):
            yield ast.Constant(not value)
        case ast.Constant(value=int() | float() as value):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Attribute(attr="inf"):
            yield from (ast.Constant(999999), ast.Constant(0))
        case ast.Attribute(attr=name):
            yield from (_with(node, attr=other) for other in NAMES.get(name, []))
        case ast.Name(id="min" | "max" | "any" | "all" as name, ctx=ast.Load()):
            yield _with(node, id=NAMES[name][0])
        case ast.Call(func=function, args=arguments):
            if ast.unparse(function).rpartition(".")[2] in NEEDLESS_CALLS:
                yield arguments[0] if arguments else getattr(function, "value", node)
            yield from (_with(node, keywords=[k for k in node.keywords if k is not out]) for out in node.keywords)
        case ast.If() | ast.AugAssign() | ast.Break() | ast.Continue() | ast.Delete() | ast.Expr(value=ast.Call()):
            yield ast.Pass()


def _with(node, **fields):
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def mutants_of(source):
    """By a description of the change."""
    tree, found = ast.parse(source), {}
    lines = ast.unparse(tree).splitlines()
    for parent in ast.walk(tree):
        for field, held in ast.iter_fields(parent):
            for child in held if isinstance(held, list) else [held]:
                for change in changes_of(child):
                    swapped = [change if each is child else each for each in held] if held is not child else change
                    setattr(parent, field, swapped)
                    mutant = ast.unparse(tree)
                    setattr(parent, field, held)
                    for old, new in zip(lines, mutant.splitlines(), strict=False):
                        if old != new:
                            found[f"{old.strip()}  =>  {new.strip()}"] = mutant
                            break
    return found


def model_answer(lesson, exercise):
    """Its source, and the names that the cells above it import or define."""
    namespace = {}
    for cell in read_cells(ROOT / "source" / lesson / f"{lesson}.ipynb")["cells"]:
        if marks_of(cell).get("grade_id") == f"{exercise}-answer":
            return "\n".join(line for line in cell["source"].splitlines() if "lesson.ask(" not in line), namespace
        for statement in ast.parse(cell["source"]).body if cell["cell_type"] == "code" else []:
            if isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef):
                exec(ast.unparse(statement), namespace)
    raise LookupError(exercise)


def earns_everything(source, namespace, sheet):
    (part,), details = sheet["parts"], sheet["function"]
    with contextlib.suppress(TookTooLong):
        exec(source, names := dict(namespace))
        for case in details["examples"] + details["hidden"]:
            with stopped_after(SECONDS):
                outcome = call(names[part["name"]], case["arguments"])
            if failure_of(part, case, outcome):
                return False
        return True
    return False


def survivors(lesson, exercise, seeds):
    """The mutants that keep full marks under any of the seeds, and how many were tried."""
    source, namespace = model_answer(lesson, exercise)
    sheets = [sheet_of(lesson, exercise, seed) for seed in seeds]
    assert all(earns_everything(source, namespace, sheet) for sheet in sheets), f"the model answer of {exercise} fails"
    mutants = mutants_of(source)
    return {name for name, text in mutants.items() if any(earns_everything(text, namespace, s) for s in sheets)}, len(
        mutants
    )


def equivalents(lesson, exercise):
    """Mutants that are right on every input, each with the reason."""
    path = ROOT / "tests/data/equivalent-mutants" / f"{lesson}.toml"
    return tomllib.loads(path.read_text("utf-8")).get(exercise, {}) if path.exists() else {}


def functions_of(lesson):
    """A fitted model is judged by its score, which a small change should not spoil."""
    return [
        e.id for e in declarations(lesson) if isinstance(e, FunctionExercise) and not isinstance(e.returns, Predictions)
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("lesson")
    parser.add_argument("exercise", nargs="?")
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    for exercise in [options.exercise] if options.exercise else functions_of(options.lesson):
        alive, tried = survivors(options.lesson, exercise, ["tests", *map(str, range(1, options.seeds))])
        listed = equivalents(options.lesson, exercise)
        print(
            f"[{exercise}]  # {tried} mutants: {tried - len(alive)} lose marks, {len(alive & listed.keys())} are listed"
        )
        for name in sorted(alive - listed.keys()):
            print(f'{json.dumps(name)} = "?"')
        for name in sorted(listed.keys() - alive):
            print(f"listed, but is no surviving mutant: {name}")
