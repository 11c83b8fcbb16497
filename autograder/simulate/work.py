"""One simulated student's notebook: right, mistaken, unfinished or damaged."""

import json
from collections.abc import Callable
from random import Random
from typing import Any

from autograder.basics.files import Files
from autograder.course.blueprint import Blueprint, Slot
from autograder.rebuild.filling import filled_notebook, notebook_cell
from course_lib.checking.sheet import variant_number

Cells = list[dict[str, Any]]


def simulated_work(blueprint: Blueprint, student: str, random: Random, damaged: float, copies: str = "") -> Files:
    """`copies` names a classmate, whose answers on their own numbers this student takes."""
    skill, stamina = random.betavariate(5, 2), random.choice([1, 1, 1, random.uniform(0.5, 1)])
    questions = [slot for _, slot in blueprint.slots() if slot.role == "answer"]
    reached = {id(slot) for slot in questions[: round(stamina * len(questions))]}

    def answer(slot: Slot) -> str:
        if copies and slot.exercise and blueprint.sheets[slot.exercise]["drawn"]:
            return blueprint.typed_answer(slot, copies)
        return _answer(blueprint, slot, student, skill, random) if id(slot) in reached else slot.released

    files = {}
    for name, slots in blueprint.notebooks.items():
        notebook = filled_notebook(slots, student, answer)
        cells = notebook["cells"]
        sums = f"# checking my arithmetic\n{random.randint(2, 999)} / {random.randint(2, 99)}"
        cells.insert(random.randrange(len(cells)) + 1, notebook_cell("code", sums, "scratch"))
        if random.random() < damaged:
            random.choice(DAMAGE)(cells, random)
            name += random.choice(["", "", " (1)"])
        files[f"{name}.ipynb"] = json.dumps(notebook, indent=1).encode()
    return files


def _answer(blueprint: Blueprint, slot: Slot, student: str, skill: float, random: Random) -> str:
    if slot.kind != "code":
        return slot.model.strip().split("\n\n")[0] if random.random() < 0.9 else slot.released
    code = f"# {student}\n{blueprint.model_for(slot, student)}"
    if random.random() < skill:
        return code
    if not slot.exercise:
        return slot.released
    sheet = blueprint.sheets[slot.exercise]
    variant = sheet["variants"][variant_number(sheet, blueprint.stamp, student)]
    slips = list(random.choice(list(variant["mistaken_code"].values())).values())
    if not slips:
        return slot.released
    # Mistakes are declared likeliest first.
    (slip,) = random.choices(slips, weights=[0.5**place for place in range(len(slips))])
    return slip if len(sheet["parts"]) == 1 else f"{code}\n{slip}"


def _with_role(cells: Cells, role: str, random: Random) -> int:
    places = [place for place, cell in enumerate(cells) if cell["metadata"].get("nbgrader", {}).get(role)]
    return random.choice(places or [0])


def _copy_an_answer(cells: Cells, random: Random) -> None:
    place = _with_role(cells, "solution", random)
    cells.insert(place + 1, cells[place] | {"id": "copy"})


def _delete_a_locked_cell(cells: Cells, random: Random) -> None:
    del cells[_with_role(cells, "locked", random)]


def _move_an_answer(cells: Cells, random: Random) -> None:
    cells.append(cells.pop(_with_role(cells, "solution", random)))


def _lose_the_metadata(cells: Cells, random: Random) -> None:
    cells[:] = [cell | {"metadata": {}, "id": f"new-{place}"} for place, cell in enumerate(cells)]


DAMAGE: list[Callable[[Cells, Random], None]] = [
    _copy_an_answer,
    _delete_a_locked_cell,
    _move_an_answer,
    _lose_the_metadata,
]
