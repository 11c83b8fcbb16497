"""Every master and every released notebook runs, and the committed releases are fresh."""

import os
import sys

from tests.courses import LESSON, nbgrader_cell, run
from tests.lessons import ASSIGNMENTS, ROOT


def nbval(folder, *arguments, strict, fails=False):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
    environment |= {"TREE_COURSE_STRICT": "1"} if strict else {}
    mode = "--nbval" if strict else "--nbval-lax"  # strict also compares what the cells print
    options = ["-q", "-o", "addopts=", "-p", "no:cacheprovider", "--nbval-current-env", mode]
    return run(folder, sys.executable, "-m", "pytest", *options, *arguments, env=environment, fails=fails)


def stale(committed, fresh):
    def notebooks(root):
        return {path.name: path.read_text("utf-8") for path in root.glob("release/*/*.ipynb")}

    old, new = notebooks(committed), notebooks(fresh)
    return sorted(name for name in old | new if old.get(name) != new.get(name))


def test_the_masters_run_and_print_what_they_say():
    assert " passed" in nbval(ROOT, "source", strict=True)


def test_the_released_notebooks_run_to_the_end_when_blank(released):
    assert " passed" in nbval(released, "release", strict=False)


def test_the_committed_releases_are_fresh(released):
    assert stale(ROOT, released) == [], "run: treecourse release"


def test_a_broken_cell_a_changed_result_a_wrong_model_answer_and_a_stale_release_are_each_caught(full_room, released):
    room = full_room
    with room.master() as master:
        master.cells[0]["source"] += " Edited."
    room("release", LESSON)
    assert stale(released, room.root) == [f"{LESSON}.ipynb"]

    with room.master() as master:
        master["check3-answer"]["source"] += "\ncheck3_q = 3.5"
        example = next(cell for cell in master.cells if any("text" in output for output in cell.get("outputs", [])))
        example["source"] += "\nprint('something new')"
        master.cells[master.place("check3") + 1 :] = [nbgrader_cell("broken", "1 / 0")]
    output = nbval(room.root, f"source/{LESSON}", strict=True, fails=True)
    assert "3 failed" in output
    assert all(sign in output for sign in ("ZeroDivisionError", "something new", "dividing by n"))


def test_model_answers_earn_everything_under_several_names_and_a_blank_nothing(full_room):
    room = full_room
    names = ["ada", " Grace ", "李", ""]
    graded = [assignment for assignment in ASSIGNMENTS if room.points(assignment)]
    for assignment in graded:
        room.hand_in("blank", room.work("blank", assignment, blank=True), assignment)
        for number, name in enumerate(names):
            room.hand_in(f"s{number}", room.work(name, assignment), assignment)
    room("grade", "--jobs", 1)
    for assignment in graded:
        assert room.scores(assignment) == {"blank": 0} | {f"s{n}": room.full(assignment) for n in range(len(names))}
    assert sum(len(room.points(assignment)) for assignment in graded if "exam" not in assignment) >= 120
