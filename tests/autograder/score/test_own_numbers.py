"""A class handout has no key for own numbers, and nobody loses the help or a mark by that."""

import json
import zipfile

import pytest

from tests.courses import LESSON

SLIP = "own_node_mean = np.mean(my_own_node.y) + 2\nown_node_q = sum((v - own_node_mean) ** 2 for v in my_own_node.y)"
REHEARSE = """given = lesson.rehearse("own_node")
lesson.rehearsal.answer(np.mean(given.y), np.var(given.y))
lesson.rehearsal.hint()
lesson.rehearsal.solution()"""


def key_in_handout(room):
    with zipfile.ZipFile(room.root / "handouts" / f"{LESSON}.zip") as handout:
        return json.loads(handout.read(f"{LESSON}/course_lib/keys/{LESSON}.json"))


def has_own_key(room):
    return "known" in key_in_handout(room)["sheets"]["own_node"]["variants"][0]


def test_the_handout_holds_only_the_questions_and_rehearses_on_nobodys_numbers(room):
    key = key_in_handout(room)
    graded, rehearsed = key["sheets"]["own_node"], key["rehearsals"]["own_node"]
    assert {name for variant in graded["variants"] for name in variant} == {"given", "question"}
    assert (
        "known" in key["sheets"]["check1"]["variants"][0] and "solution" not in key["sheets"]["check1"]["variants"][0]
    )
    theirs = [variant["given"] for sheet in key["sheets"].values() for variant in sheet["variants"]]
    assert len(rehearsed["variants"]) == 20 and not any(each["given"] in theirs for each in rehearsed["variants"])


def test_a_check_records_a_rehearsal_diagnoses_and_the_feedback_follows_a_slip_through(room, home):
    work = room.work("ada").add(REHEARSE, after="own_node")
    work["own_node-answer"] = SLIP
    work.run(home)
    assert work.shown("own_node").count("Readable and recorded") == 2 and "lesson.rehearse" in work.shown("own_node")
    assert not any(word in work.shown("own_node") for word in ("Wrong", "✓", "Follows"))
    rehearsal = json.dumps(work.cells[work.place("own_node") + 1]["outputs"])
    assert all(words in rehearsal for words in ("not your numbers", "dividing by n", "Hint 1", "Worked solution"))
    assert "**4 points**, on your own numbers, are decided after you hand in" in work.shown()

    invented = room.work("bob")
    invented["own_node-answer"] = SLIP.replace("np.mean(my_own_node.y) + 2", "1000")
    room.hand_in("ada", work)
    room.hand_in("bob", invented)
    assert "lower" not in room("grade")
    assert room.scores() == {"ada": room.full() - 1, "bob": room.full() - 2}
    room("feedback")
    assert "right for your own <code>own_node_mean</code>, so it earns its credit" in room.feedback("ada")


def test_a_recorded_value_that_is_not_the_one_graded_is_reported(room, home):
    work = room.work("ada").keep_only("own_node").run(home)
    work["own_node-answer"] = "own_node_mean = np.mean(my_own_node.y)\nown_node_q = 1"
    room.hand_in("ada", work)
    assert "own_node was shown right or recorded, but is graded lower" in room("grade")


@pytest.mark.parametrize("setting", [True, [LESSON]])
def test_a_key_that_was_handed_out_stays_until_it_is_withdrawn(room, setting):
    room.configure(check_until_right=setting)
    assert "checked until right" in room("release", LESSON) and has_own_key(room)
    room.configure(check_until_right=[])
    assert "checked until right" in room("release", LESSON) and has_own_key(room)
    room.configure(check_until_right=False)
    assert "with no key" in room("release", LESSON) and not has_own_key(room)
    room.configure(check_until_right=["02-node-impurty"])
    assert f"Is it {LESSON}?" in room("release", LESSON, fails=True)


def test_a_course_can_set_its_own_tolerance_and_students_are_told(room):
    room.configure(tolerance=0.05)
    room("release", LESSON)
    assert "(to within 5%)" in room.work("ada", blank=True)["check3-answer"]["source"]
    for student, q in {"near": 14.6, "far": 14.8}.items():
        work = room.work(student)
        work["check3-answer"] = f"check3_mean = 5\ncheck3_q = {q}"
        room.hand_in(student, work)
    room("grade")
    assert room.scores() == {"near": room.full(), "far": room.full() - 1}


def test_a_function_that_changes_its_argument_is_told_so_and_loses_marks(room, home):
    work = room.work("ada")
    work["write_node_impurity-answer"] = "def node_impurity(y):\n    y -= y.mean()\n    return y @ y"
    assert "changes its argument `y`" in work.run(home).shown("write_node_impurity")
    room.hand_in("ada", work)
    room("grade")
    assert room.cell_scores()["ada"]["write_node_impurity"] == 0
