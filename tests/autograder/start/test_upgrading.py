"""Upgrading to a later version's lessons, which these tests make up."""

import pytest

from autograder.course.folder import Course
from autograder.start.content import Origin, content_of
from tests.courses import LESSON
from tests.small_course import DECLARATIONS

MASTER = f"source/{LESSON}/{LESSON}.ipynb"


@pytest.fixture
def ships(room, monkeypatch):
    """The small course is what was shipped. This changes what is shipped now."""
    course = Course.at(room.root)
    content = content_of(course)
    Origin.now(content).save(course.store)
    monkeypatch.setattr("autograder.start.upgrading.shipped_content", lambda: content)

    def ship(path, old, new):
        assert old.encode() in content.setdefault(path, b"")
        content[path] = content[path].replace(old.encode(), new.encode())

    return ship


def test_new_wording_and_new_lessons_are_taken_though_the_master_was_run_and_saved(room, ships):
    assert "up to date" in room("upgrade")
    with room.master() as master:
        master["example"]["execution_count"] = 3
    ships(MASTER, "Sums of squares", "Squared deviations")
    ships(DECLARATIONS, "Find the mean and Q", "Work out the mean and Q")
    ships("source/10-new/notes.txt", "", "new")
    output = room("upgrade")
    assert output.count("Updated") == 2 and "Added: source/10-new" in output and "stays" not in output
    room("release", LESSON)
    handout = (room.root / "release" / LESSON / f"{LESSON}.ipynb").read_text("utf-8")
    assert "Squared deviations" in handout and "Work out the mean" in handout


@pytest.mark.parametrize(
    ("path", "old", "new", "reason"),
    [
        (DECLARATIONS, "[3, 5, 8]", "[3, 5, 9]", "the marks for check1 could change"),
        (DECLARATIONS, '_q", q,', '_q", 2 * q,', "could change"),
        (DECLARATIONS, "uniform(-9, 9)", "uniform(-99, 99)", "the marks for write_node_impurity could change"),
        (DECLARATIONS, 'id="check3"', 'id="check4"', "would lose the exercise check3"),
        (DECLARATIONS, "import numpy as np", "", "would not load"),
        (MASTER, '"points": 3', '"points": 4', "its cells or points would change"),
    ],
)
def test_what_would_change_handed_out_marks_is_only_offered(room, ships, path, old, new, reason):
    before = (room.root / path).read_bytes()
    ships(path, old, new)
    assert reason in room("upgrade")
    assert (room.root / path).read_bytes() == before and (room.root / "offered" / path).read_bytes() != before


def test_an_edit_stays_and_the_new_version_is_offered_until_it_is_taken(room, ships):
    room.edit(DECLARATIONS, "Find the mean.", "Start with the mean.")
    assert "up to date" in room("upgrade")
    ships(DECLARATIONS, "Square the deviations.", "Square them.")
    for _ in range(2):
        assert "because you have edited it" in room("upgrade")
    assert "Start with the mean." in (room.root / DECLARATIONS).read_text()
    (room.root / "offered" / DECLARATIONS).replace(room.root / DECLARATIONS)
    assert "up to date" in room("upgrade")
