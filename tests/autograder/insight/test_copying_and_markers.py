"""Signs of copying are shown and change no mark. Marking is shared out."""

from itertools import product

from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from autograder.insight.others_numbers import _chance_of_as_good, _surprise
from tests.courses import LESSON, read_csv, write_csv

ESSAY = "Squaring keeps the misses above the mean from cancelling those below it, and it makes one long miss cost far more than several short ones, which suits an insurer who fears large claims"
LOOPS = """def node_impurity({y}):
    {n} = 0
    running = 0.0
    for item in list({y}):
        {n} += 1
        running = running + float(item)
    out = []
    while len(out) < {n}:
        out.append(pow({y}[len(out)] - running / {n}, 2))
    return sum(out)"""


def pairs(room):
    room("report")
    page = BeautifulSoup((room.root / f"reports/{LESSON}-copying.html").read_bytes(), "html.parser")
    return [heading.text for heading in page.select("h2")], page.text


def test_each_kind_of_sign_is_found_and_honest_work_is_left_alone(room):
    works = {name: room.work(name) for name in ("ada", "bob", "cat", "dan", "eve", "fay", "gus", "hal", "ivy", "jo")}
    for work in works.values():
        room.hand_in(work["student-id"]["source"].split("'")[1], work)
    room("grade")
    assert pairs(room)[0] == []

    for name, value in (
        line.split(": answered ")
        for line in room("show", "ada", LESSON).splitlines()
        if " own_" in line and ": answered" in line
    ):
        works["bob"][f"{name.strip().rpartition('_')[0]}-answer"]["source"] += (
            f"\n{name.strip()} = {value.partition(';')[0]}"
        )
    works["cat"]["why_squares"], works["dan"]["why_squares"] = ESSAY, ESSAY.replace("far", "much").upper()
    works["eve"]["write_node_impurity-answer"] = LOOPS.format(y="y", n="count")
    works["fay"]["write_node_impurity-answer"] = "# my own work\n" + LOOPS.format(y="values", n="k")
    for name in ("gus", "hal"):
        works[name]["check1-answer"], works[name]["check3-answer"] = "check1_q = 17.318", "check3_q = 91.42"
    for name in ("ivy", "jo"):
        works[name]["check1-answer"], works[name]["why_a_sum"] = "check1_q = 38 / 9", "Every row counts once."
    for name, work in works.items():
        room.hand_in(name, work)
    room("grade")
    before = room.table()
    found, text = pairs(room)
    assert {"ada and bob", "cat and dan", "eve and fay", "gus and hal"} <= set(found) and "ivy and jo" not in found
    assert "right on ada's numbers" in text and "By coincidence" in text and room.table() == before


@given(st.lists(st.tuples(st.integers(1, 9), st.booleans()), min_size=1, max_size=6))
def test_the_chance_of_coincidence_is_that_of_counting_every_case(events):
    chances, matched = [n / 60 for n, _ in events], [n / 60 for n, happened in events if happened]
    counted = 0
    for case in product([0, 1], repeat=len(events)):
        probability = 1
        for happened, chance in zip(case, chances, strict=True):
            probability *= chance if happened else 1 - chance
        counted += probability * (
            sum(h * _surprise(c) for h, c in zip(case, chances, strict=True)) >= sum(map(_surprise, matched))
        )
    assert abs(_chance_of_as_good(chances, matched) - counted) < 1e-12


def class_with_sections(room):
    (room.root / "in").mkdir()
    for number, answer in enumerate(["Same.", "Same.", " Same. ", "Two.", "Three.", "Four."]):
        work = room.work(f"student{number}")
        work["why_squares"], work["why_a_sum"] = answer, work.released["cells"][work.place("why_a_sum")]["source"]
        (room.root / f"in/student{number}.ipynb").write_bytes(work.bytes())
    write_csv(room.root / "class.csv", [{"id": f"student{n}", "Section": "AB"[n > 1]} for n in range(6)])
    room("collect", LESSON, "in", "--roster", "class.csv")
    room("grade")
    return room.root / "marking" / LESSON


def test_markers_share_evenly_without_names_and_mark_identical_answers_once(room):
    folder = class_with_sections(room)
    assert "kim: 0 marked, 4 left" in room("marking", LESSON, "--marker", "kim", "--marker", "lou", "--anonymous")
    kim, lou = (folder / f"why_squares-for-{name}.csv" for name in ("kim", "lou"))
    assert len(read_csv(kim)) == len(read_csv(lou)) == 2
    assert not any(
        "student0" in path.read_text("utf-8") or "student5" in path.read_text("utf-8") for path in folder.iterdir()
    )
    write_csv(kim, [row | {"mark": 3 if "Same" in row["answer"] else 1} for row in read_csv(kim)])
    output = room("marking", LESSON, kim)
    assert "kim: 4 marked, 0 left. Mean on why_squares: 2.50." in output and "lou: 0 marked, 2 left." in output
    assert [row["why_squares"] for row in room.table().values()] == ["3", "3", "3", "", "1", ""]


def test_markers_can_take_sections(room):
    folder = class_with_sections(room)
    assert "Nobody marks the section 'B'" in room("marking", LESSON, "--marker", "kim=a", fails=True)
    assert "The sections are 'A', 'B'" in room("marking", LESSON, "--marker", "kim=C", "--marker", "lou", fails=True)
    room("marking", LESSON, "--marker", "kim=a", "--marker", "lou=B")
    assert [row["student"] for row in read_csv(folder / "why_squares-for-kim.csv")] == ["student0, student1"]
    assert len(read_csv(folder / "why_squares-for-lou.csv")) == 4
