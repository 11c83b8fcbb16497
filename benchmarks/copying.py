"""How many planted copies the report finds in a simulated class, and how many honest pairs it lists."""

import json
import re
from collections import Counter
from functools import partial
from random import Random

import click
from bs4 import BeautifulSoup

from autograder.basics.files import as_json, write_file
from autograder.course.blueprint import Blueprint, Slot
from autograder.rebuild.filling import filled_notebook
from autograder.simulate.work import simulated_work
from benchmarks.setting import released_course, timed

LESSON = "02-node-impurity"
ESSAY, FUNCTION = "explain-keep-splitting", "write_total_impurity-answer"
PLANTED_OF_EACH = 5
SLIPS = [" + 1", " - 1", " + 2", " - 10", " * 2", " / 2", " + 0.5", " * 10", " + 4", " - 3"]
# An honest function takes one line from each list.
STYLES = [
    ["total = 0", "total = 0.0", "y = np.asarray(y, dtype=float); total = 0", "total, seen = 0, []"],
    ["for k in np.unique(leaf):", "for k in set(leaf):", "for k in sorted(set(leaf.tolist())):", "for k in {*leaf}:"],
    ["  r = y[leaf == k]", "  r = y[np.where(leaf == k)]", "  r = np.array([a for a, b in zip(y, leaf) if b == k])"],
    ["  m = r.mean()", "  m = np.mean(r)", "  m = sum(r) / len(r)", "  m = np.sum(r) / r.size"],
    [
        "  total += np.sum((r - m) ** 2)",
        "  total = total + sum((v - m) ** 2 for v in r)",
        "  total += (r - m) @ (r - m)",
    ],
    ["return total", "return float(total)"],
]

Answers = dict[str, str]  # by cell


def honest_answers(blueprint: Blueprint, student: str, random: Random) -> Answers:
    """Named mistakes, slips that have no name, a function in their own style, and the lesson's sentences reworded."""
    (notebook,) = simulated_work(blueprint, student, random, damaged=0).values()
    answers = {cell["id"]: cell["source"] for cell in json.loads(notebook)["cells"]}
    for _, slot in blueprint.slots():
        if slot.role == "answer" and slot.exercise and "function" not in blueprint.sheets[slot.exercise]:
            name, slip = random.choice(slot.names), random.choice(SLIPS)
            answers[slot.cell_id] += f"\n{name} = {name}{slip}" * (random.random() < 0.1)
    answers[FUNCTION] = "def total_impurity(y, leaf):\n" + "\n".join(f"  {random.choice(each)}" for each in STYLES)
    text = " ".join(slot.model for _, slot in blueprint.slots() if slot.kind == "markdown")
    sentences = [each for each in re.findall(r"[A-Z][^.|$]{40,200}\.", text) if re.search("split|leaf|leaves", each)]
    answers[ESSAY] = reworded(" ".join(random.sample(sentences, 4)), 0.15, random)
    return answers


def _answer_in(answers: Answers, slot: Slot) -> str:
    return answers[slot.cell_id]


def reworded(text: str, share: float, random: Random) -> str:
    words = text.split()
    return " ".join(random.choice(words) if random.random() < share else word for word in words)


def ways_to_copy(blueprint: Blueprint, source: str, theirs: Answers, random: Random) -> dict[str, Answers]:
    slots = [slot for _, slot in blueprint.slots() if slot.role == "answer" and slot.exercise]
    own = [slot for slot in slots if blueprint.sheets[slot.exercise]["drawn"]]
    ways = {
        f"Own numbers, {count} of {len(own)} exercises": {
            slot.cell_id: blueprint.typed_answer(slot, source) for slot in random.sample(own, count)
        }
        for count in (len(own), 4, 3, 2)
    }
    odd = {name: f"{name}_q = {random.uniform(5, 99):.2f}" for name in ("check1", "check3")}
    return ways | {
        "Two unusual wrong values": {f"{name}-answer": code for name, code in odd.items()},
        "A written answer, one word in twenty changed": {ESSAY: reworded(theirs[ESSAY], 0.05, random)},
        "A written answer, one word in five changed": {ESSAY: reworded(theirs[ESSAY], 0.2, random)},
        "A function in a common style, names changed": {FUNCTION: re.sub(r"\btotal\b", "q", theirs[FUNCTION])},
    }


@click.command()
@click.option("--students", default=300, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(students: int, seed: int) -> None:
    random, planted = Random(seed), {}
    with released_course(LESSON) as course:
        blueprint = Blueprint.load(course.store, LESSON)
        work = {(name := f"s{number:04}"): honest_answers(blueprint, name, random) for number in range(students)}
        waiting = random.sample(sorted(work), students)
        for way in [*ways_to_copy(blueprint, "", work[waiting[0]], random)] * PLANTED_OF_EACH:
            source, copier = waiting.pop(), waiting.pop()
            copied = ways_to_copy(blueprint, source, work[source], random)[way]
            for student in [copier, source] if "wrong values" in way else [copier]:
                work[student] |= copied
            planted[" and ".join(sorted([source, copier]))] = way
        for student, answers in work.items():
            notebook = filled_notebook(blueprint.notebooks[LESSON], student, partial(_answer_in, answers))
            write_file(course.folder("submitted", LESSON, student) / f"{LESSON}.ipynb", as_json(notebook))
        timed(course.root, "treecourse grade")
        seconds = timed(course.root, "treecourse report").seconds
        page = BeautifulSoup((course.root / f"reports/{LESSON}-copying.html").read_bytes(), "html.parser")
    found = Counter(planted.get(heading.text, "honest") for heading in page.select("h2"))
    print("| Planted | Found |\n|:--|--:|")
    for way in dict.fromkeys(planted.values()):
        print(f"| {way} | {found[way]} of {PLANTED_OF_EACH} |")
    print(f"\n{found['honest']} honest pairs are listed. The report took {seconds:.1f} s.")


if __name__ == "__main__":
    main()
