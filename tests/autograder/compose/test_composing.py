"""The catalogue, and masters that are composed from it."""

import json
import re
import shutil

import pytest

from tests.courses import LESSON, read_cells, run_in_kernel
from tests.lessons import ASSIGNMENTS, declarations

OWN_NODE = f"{LESSON}/own_node"
NOTEBOOKS_AT_ONCE = 30
CELL_LESS = """
from course_lib.exercises.authoring import exercise

@exercise("Twice the mean", draw=lambda random: {"y": random.sample(range(1, 99), 4)})
def twice(ask, y):
    ask.question(f"Find the mean of {y} (`own_node_mean`), and twice that (`doubled`).")
    mean = ask.number("own_node_mean", sum(y) / 4, "Add, and divide.")
    ask.number("doubled", sum(y) / 2, "Double it.").follows("2 * mean", mean=mean)
    ask.solution("Add them.")
"""


def key_of(room, name):
    return json.loads((room.root / "release" / name / f"course_lib/keys/{name}.json").read_bytes())


def chosen(output):
    return re.findall(r"(?m)^([\w-]+/\w+):", output)


@pytest.mark.parametrize("lesson", ASSIGNMENTS)
def test_every_exercise_composed_alone_is_released_and_graded_to_full_marks(full_room, lesson):
    """Each is a notebook of its own, and so runs alone. They share an assignment only to share the start-up."""
    room, exercises = full_room, declarations(lesson)
    for start in range(0, len(exercises), NOTEBOOKS_AT_ONCE):
        name, batch = f"alone{start}", [each.id for each in exercises[start : start + NOTEBOOKS_AT_ONCE]]
        masters = {}
        for exercise in batch:
            room("compose", name, f"{lesson}/{exercise}")
            masters[exercise] = (room.root / "source" / name / f"{name}.ipynb").read_bytes()
            shutil.rmtree(room.root / "source" / name)
        (room.root / "source" / name).mkdir()
        for exercise, master in masters.items():
            (room.root / "source" / name / f"{exercise}.ipynb").write_bytes(master)
        room("release", name)
        for exercise in batch:
            room.hand_in("ada", room.work("ada", name, notebook=exercise), name)
        room("grade", name)
        assert room.scores(name) == {"ada": room.full(name)} and len(room.points(name)) == len(batch)


def test_the_catalogue_lists_a_courses_own_exercises_and_writes_a_page(room):
    (room.root / "course_lib/exercises/node_impurity/mine.py").write_text(CELL_LESS)
    assert re.search(rf"{LESSON}/twice +Twice the mean +mine +own numbers +2 +3\n", room("catalogue"))
    assert re.findall(r"impurity/(\w+) ", room("catalogue", "YOUR", "other")) == ["own_constant"]
    assert "Find the mean and Q of" in (room.root / "reports/catalogue.html").read_text("utf-8")
    assert "No exercise fits 'zebra'" in room("catalogue", "zebra", fails=True)


def test_variables_that_would_clash_are_renamed_and_an_exercise_needs_no_cells(room):
    (room.root / "course_lib/exercises/node_impurity/mine.py").write_text(CELL_LESS)
    assert "2 questions, 4 points, about 6 minutes" in room("compose", "hw", OWN_NODE, f"{LESSON}/twice")
    master = read_cells(room.root / "source/hw/hw.ipynb")
    ran = run_in_kernel(master, room.root / "source/hw", {"TREE_COURSE_STRICT": "1"})
    assert "(`own_node_mean_2`)" in json.dumps(ran)
    room("release", "hw")
    assert "own_node_mean_2" in key_of(room, "hw")["sheets"][f"{LESSON}/twice"]["variants"][0]["question"]
    work = room.work("ada", "hw")
    work["twice-answer"] = "own_node_mean_2 = np.mean(my_twice.y) * 1.1\ndoubled = 2 * own_node_mean_2"
    room.hand_in("ada", work, "hw")
    room("grade", "hw")
    assert room.scores("hw") == {"ada": 3}


def test_an_exam_needs_no_setting_and_is_on_numbers_that_nobody_has(room):
    room("compose", "hw", OWN_NODE)
    room("release", "hw")
    assert chosen(room("compose", "final", "--from", LESSON, "--count", 2, "--exam")) == [
        OWN_NODE,
        f"{LESSON}/own_constant",
    ]
    assert "an exam, with no key" in room("release", "final")
    room("release", "practice")
    exam = key_of(room, "final")
    assert not exam["rehearsals"] and not any(sheet["hints"] for sheet in exam["sheets"].values())
    assert all(variant.keys() == {"given", "question"} for s in exam["sheets"].values() for variant in s["variants"])
    keys = [key_of(room, name) for name in (LESSON, "hw", "practice")]
    held = [
        v["given"]
        for key in keys
        for s in [*key["sheets"].values(), *key["rehearsals"].values()]
        for v in s["variants"]
    ]
    assert not any(variant["given"] in held for variant in exam["sheets"][OWN_NODE]["variants"])
    assert "may hold the answers" in room("compose", "resit", f"{LESSON}/check1", "--exam")


def test_a_choice_is_spread_over_lessons_and_topics_and_can_be_repeated(full_room):
    first, second = (chosen(full_room("compose", n, "--from", LESSON, "--from", "05*", "--count", 10)) for n in "ab")
    topics = {f"{lesson}/{e.id}": (lesson, e.topic) for lesson in (LESSON, "05-pruning") for e in declarations(lesson)}
    assert first == second and len({topics[each] for each in first}) == 10
    assert sum(each.startswith(LESSON) for each in first) == 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([LESSON, OWN_NODE], "never overwritten"),
        ([LESSON.upper(), OWN_NODE], "never overwritten"),
        (["../up", OWN_NODE], "cannot name an assignment"),
        (["node-impurity", OWN_NODE], "share a folder"),
        (["hw", f"{LESSON}/own_nod"], f"Is it {OWN_NODE}?"),
        (["hw", "own_node"], "treecourse catalogue"),
        (["hw", "--from", LESSON, "--count", 99], "only 8 exercises"),
        (["hw"], "--from"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(room, arguments, cause):
    before = {path: path.read_bytes() for path in room.root.glob("source/*/*")}
    assert cause in room("compose", *arguments, fails=True)
    assert {path: path.read_bytes() for path in room.root.glob("source/*/*")} == before
