"""Notebooks are run in a real kernel, and handed in with what they showed."""

import copy
import re
import shutil
from random import Random

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.courses import LESSON, Classroom, nbgrader_cell, new_cell

CAPSTONE = "08-insurance-capstone"


def spoilt(names):
    return "\n".join(f"def {name}(*_): return 1" if is_function else f"{name} = 987654" for name, is_function in names)


# Each takes the right answer, a wrong one and the check cell, and gives the answer cell and the cells from the check on.
WAYS = [
    lambda right, wrong, check: (right, [check]),
    lambda right, wrong, check: (wrong, [check]),
    lambda right, wrong, check: (None, [check]),
    lambda right, wrong, check: (wrong, [check, f"{right}\n{check['source']}"]),
    lambda right, wrong, check: (right, [check, f"{wrong}\n{check['source']}"]),
    lambda right, wrong, check: (wrong, [check, right, copy.deepcopy(check) | {"id": f"again-{check['id']}"}]),
    lambda right, wrong, check: (wrong, [check, right]),
    lambda right, wrong, check: (right, [check, wrong]),
    lambda right, wrong, check: (None, [check, right]),
    lambda right, wrong, check: (wrong, [right, check]),
    lambda right, wrong, check: (f"{wrong}\n{check['source']}\n{right}", [check]),
    lambda right, wrong, check: (f"import only_mine; only_mine.q([1])\n{right}", [check, wrong]),
    lambda right, wrong, check: (wrong, [check, f"open('mine.txt')\n{right}\n{check['source']}"]),
]
# These take the check away from its place, so the grader sees a damaged notebook.
DAMAGING = [lambda right, wrong, check: (wrong, [right]), lambda right, wrong, check: (right, [wrong])]


@settings(max_examples=16, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(st.integers(0, 10**6))
def test_the_closing_table_equals_the_export(room, home, seed):
    random = Random(seed)
    if not (with_key := room.root.with_name("with key")).exists():
        keyed = Classroom(shutil.copytree(room.root, with_key))
        keyed.configure(check_until_right=True)
        keyed("release", LESSON)
        shutil.copytree(home, with_key / "home")
        shutil.copytree(with_key / "release" / LESSON, with_key / "home", dirs_exist_ok=True)
    room, home = (Classroom(with_key), with_key / "home") if seed % 4 < 2 else (room, home)
    work, points = room.work(f"student{seed}"), room.points()
    blanks = {cell["id"]: cell["source"] for cell in work.released["cells"]}
    ways = WAYS + DAMAGING * (seed % 2)
    for exercise in points:
        check, place = work[exercise], work.place(exercise)
        names = [(name, exercise.startswith("write")) for name in check["source"].rstrip(")").split(", ")[1:]]
        right = work[f"{exercise}-answer"]["source"]
        wrong = f"{right}\n{spoilt(random.sample(names, random.randint(1, len(names))))}"
        answer, below = random.choice(ways)(right, wrong, check)
        work[f"{exercise}-answer"] = answer or blanks[f"{exercise}-answer"]
        cells = [new_cell(cell) if isinstance(cell, str) else cell for cell in below]
        if cells[0] is check and "lesson.check" in cells[-1]["source"] and random.random() < 0.3:
            cells, late = cells[:1], cells[1:]
            work.cells += late  # even below the closing table
        work.cells[place : place + 1] = cells
    room.hand_in("ada", work.run(home))
    room("grade")

    exported, table = room.table()["ada"], work.shown()
    right = set(re.findall(r"`(\w+)`", "".join(re.findall(r"✓ Right \|.*", table))))
    checked = [exercise for exercise in points if seed % 4 < 2 or not exercise.startswith("own")]
    assert right == {exercise for exercise in checked if float(exported[exercise]) == points[exercise]}
    earned = sum(float(exported[exercise]) for exercise in checked if not exercise.startswith("write"))
    assert f"**{round(earned, 2):g} of the" in table


def test_honest_ways_of_working_together(room, home):
    work = room.work("ada")
    work.add(
        "rows = ['y', 1, 2, 6, 9]\ndef q_of(y): return sum(v * v for v in y) - sum(y) ** 2 / size", after="first_q"
    )
    work["shortcut-answer"] = (
        "rows.remove('y')\nsize = 4\nshortcut_squares = sum(v * v for v in rows)\nshortcut_q = q_of(rows)"
    )
    work["check1-answer"] = (
        "check1_mean = check1_q = 0\nfor v in open('mine.txt').read().split(): check1_mean += int(v) / 3\nimport only_mine\ncheck1_q = only_mine.q([3, 5, 8])"
    )
    work["write_node_impurity-answer"] = """from course_lib.data import rand
header = open('course_lib/data/penguins.csv').readline()
settings = {'power': 2}
def node_impurity(y): return np.sum(abs(y - np.mean(y)) ** globals()['settings']['power']) * len(header) / len(header) * (len(rand.FACTORS) == 11)"""
    work["write_total_impurity-answer"] = (
        "weight = [1]\n"
        + work["write_total_impurity-answer"]["source"]
        + "\ndef total_impurity(*a, f=total_impurity): return f(*a) * weight[0]"
    )
    work.add("settings['power'] = 1; weight[0] = 2; rand.FACTORS.pop()", after="write_total_impurity")
    room.hand_in("ada", work.run(home))
    output = room("grade")
    assert room.scores() == {"ada": room.full()}
    assert "came too late" not in output and "graded lower" not in output
    assert "check1 has code that cannot run here" in room.report().split("Repaired")[1]


def test_a_function_is_judged_as_it_was_without_any_saved_output(full_room):
    room = full_room
    work = room.work("ada", CAPSTONE)
    work.cells.append(new_cell(
        "for value in list(globals().values()):\n"
        "    for column in value.values() if isinstance(value, dict) else [value]:\n"
        "        if isinstance(column, np.ndarray) and column.flags.writeable: column[...] = 0\n"
    ))  # fmt: skip
    room.hand_in("ada", work, CAPSTONE)
    room("grade")
    assert room.scores(CAPSTONE) == {"ada": room.full(CAPSTONE)}


def test_what_was_shown_right_and_earns_less_is_listed_with_its_cause(room, home):
    work = room.work("ada").keep_only("check1", "check3", "first_q", "write_node_impurity")
    work["write_node_impurity-answer"] = "import only_mine\ndef node_impurity(y): return only_mine.q(y)"
    work["first_q-answer"] = "open('mine.txt')\nfirst_deviations, first_q = [-5, 0, 1, 4], 10.5"
    work.run(home)
    work["check1-answer"]["source"] += " + 1"
    work["first_q"]["outputs"][0]["metadata"]["outcomes"]["first_q"] = ["right", "right"]
    room.hand_in("ada", work)
    output = room("grade")
    scores = room.cell_scores()["ada"]
    assert (scores["check1"], scores["first_q"]) == (room.points()["check1"] / 2, room.points()["first_q"] / 2)
    assert scores["write_node_impurity"] is None, "hidden inputs cannot be tried, so a person decides"
    for text in (output, room.report()):
        assert (
            "check1 was shown right or recorded, but is graded lower: check1_q was 12.6" in text
            and "it is 13.6" in text
        )
        assert "write_node_impurity is left for a person to mark" in text and "check3 was" not in text
    room("feedback")
    assert "Your notebook showed this as right" in room.feedback("ada")
    room.mark_written(2, "Fine.")
    assert (room.table()["ada"]["write_node_impurity"], room.table()["ada"]["status"]) == ("2", "marked")


def test_each_exercise_is_marked_on_the_numbers_that_were_shown(room, home):
    def by_hand(name, exercise):
        work = room.work(name).keep_only(exercise)
        names = work[exercise]["source"].rstrip(")").split(", ")[1:]
        work.cells.append(new_cell(f"for n in {names}: print(n, '=', float(globals()[n]))"))
        work[f"{exercise}-answer"] = work.run(home).cells.pop()["outputs"][0]["text"]
        return work

    first, second = by_hand("ada  l", "own_node"), by_hand("ben", "own_constant")
    first.cells += second.cells[2:-1]
    first["student-id"] = 'student_id = ""'
    room.hand_in("blanked", first)
    first["student-id"] = 'student_id = "someone else"'
    first["own_node-question"]["outputs"] = second["own_constant-question"]["outputs"]  # run again under a new name
    room.hand_in("changed", first)
    room("grade")
    earned = room.points()["own_node"] + room.points()["own_constant"]
    assert room.scores() == {"blanked": earned, "changed": earned}


def test_a_blank_name_shows_no_numbers_and_reaches_the_end(room, home):
    work = room.work("").run(home)
    for text in (work.shown("own_node-question"), work.shown("own_node")):
        assert "Your name is missing" in text and not re.search(r"\d", text)
    assert re.search(r"Your name is missing \| 2 \| `own_node`", work.shown())


def test_work_on_another_seeds_numbers_gets_no_mark(room, home):
    work = room.work("ada").keep_only("own_node").run(home)
    stamp = re.search(r"`(\w+)`", work.shown("setup"))[1].encode()
    room.hand_in("ada", {work.file_name: work.bytes().replace(stamp, b"0123abcd")})
    work.cells.remove(work["setup"])
    room.hand_in("ben", {work.file_name: work.bytes().replace(stamp, b"0123abcd")})
    assert room("grade", fails=True).count("has no mark: it was worked on another course's numbers") == 2
    assert room.table()["ada"]["total"] == ""


def test_a_classmates_name_or_file_is_named_though_they_handed_in_nothing(room, home):
    (room.root / "class.csv").write_text("Username,Name\nada,Ada L\nben,Ben M\ncy,Cy N\ndee,Dee O\neve,Eve P\n")
    bens = room.work("cy").keep_only("own_node").run(home, environment={"JUPYTERHUB_USER": "Ben"})
    assert "not your login on this hub, which is `ben`" in bens.shown("own_node-question")
    (folder := room.root / "in").mkdir()
    for student, work in {
        "ada": room.work("ben"),
        "cy": bens,
        "dee": room.work("Dee O"),
        "eve": room.work("evee"),
    }.items():
        (folder / f"{student}.ipynb").write_bytes(work.bytes())
    room("collect", LESSON, folder, "--roster", "class.csv")
    for text in (room("grade"), room.report()):
        assert "ada (Ada L) used the name 'ben', which belongs to ben (Ben M)" in text
        assert "cy (Cy N) has checks that were run under the hub login 'ben'" in text
        assert "used the name 'evee', which is not their login" in text and "(Dee O) used" not in text


@pytest.mark.parametrize(
    "q",
    [
        "sum(shares)",
        "helper()",
        "globals()['shares'][0] * 2",
        "eval('sum(shares)')",
        "%timeit -q -n1 -r1 shares\ncheck3_q = 14",
    ],
)
def test_an_example_that_an_answer_rests_on_is_run_and_an_idle_one_is_not(room, q):
    examples = [
        "half = 7",
        "shares = [half]",
        "shares.append(half)",
        "def helper(): return sum(shares)",
        "print('idle')",
    ]
    with room.master() as master:
        place = master.place("example")
        master.cells[place:place] = [nbgrader_cell(f"example-{n}", source) for n, source in enumerate(examples)]
    room("release", LESSON)
    work = room.work("ada")
    work["check3-answer"] = f"check3_mean = 5\n{'check3_q = ' * ('%' not in q)}{q}"
    room.hand_in("ada", work)
    room("grade")
    graded = (room.root / "autograded/ada" / LESSON / f"{LESSON}.ipynb").read_text("utf-8")
    assert room.scores() == {"ada": room.full()} and ('"idle\\n"' in graded) == (q not in ("sum(shares)", "helper()"))
