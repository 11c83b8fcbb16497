import io
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.lms.naming import Ambiguous, owner_reader, recognise
from tests.autograder.lms.downloads import SYSTEMS, write_zip
from tests.courses import LESSON

NAMES = st.from_regex(r"[A-Za-zéñ李][A-Za-zéñ0-9_' .-]{0,12}[a-z]", fullmatch=True)
FILES = st.from_regex(r"[a-z0-9][a-z0-9_ ()-]{0,12}\.ipynb", fullmatch=True)
IDS = st.integers(1000, 10**7).map(str)
TIMES = st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1)).map(lambda t: t.replace(second=0, microsecond=0))


def read(system, path, known=()):
    assert recognise([path]) == system
    return owner_reader(system, [path], dict(known))(path)


@given(NAMES, st.sampled_from(["", "_LATE"]), IDS, IDS, FILES)
def test_canvas_names(name, late, student, attachment, file):
    owner = read("Canvas", f"{name}{late}_{student}_{attachment}_{file}", {student: name})
    assert (owner.student, owner.file) == (student, file)


def test_a_canvas_name_that_fits_two_students_is_not_guessed():
    with pytest.raises(Ambiguous):
        read("Canvas", "doe_41_4021_88310_trees.ipynb", {"4021": ""})
    paths = ["ada_2027_1_trees.ipynb", "ben_2027_1_trees.ipynb"]
    with pytest.raises(Ambiguous):
        owner_reader("Canvas", paths, {})(paths[0])


@given(NAMES, IDS, st.sampled_from(["/", "_/", "_"]), FILES)
def test_moodle_names(name, student, joint, file):
    owner = read("Moodle", f"{name}_{student}_assignsubmission_file{joint}{file}")
    assert (owner.student, owner.name, owner.file) == (student, name, file)


@given(NAMES, st.from_regex(r"[a-z][a-z0-9_.]{0,8}[a-z]", fullmatch=True), TIMES, FILES)
def test_blackboard_names(title, student, time, file):
    owner = read("Blackboard", f"{title}_{student}_attempt_{time:%Y-%m-%d-%H-%M-%S}_{file}", {student: ""})
    assert (owner.student, owner.time, owner.file) == (student, time, file)


@given(NAMES, IDS, TIMES, FILES)
def test_brightspace_names(name, student, time, file):
    when = f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M %p}"
    owner = read("Brightspace", f"{student}-2002 - {name} - {when}/{file}")
    assert (owner.student, owner.name, owner.time, owner.file) == (student, name, time, file)


@pytest.mark.parametrize(
    "rest",
    [
        "- Mar 29, 2027 105 PM - a - b.ipynb", " - 29 maart 2027 1305/a - b.ipynb", " - 29. März 2027 13_05/a - b.ipynb",
        " - 29 de marzo de 2027 105 p. m./a - b.ipynb", " - 29 mars 2027 13 h 05 - a - b.ipynb",
        " - 2027-03-29 1305/a - b.ipynb", " - 2027年3月29日 下午105/a - b.ipynb", " - 29 March, 2027 105\u202fpm/a - b.ipynb",
    ],
)  # fmt: skip
def test_brightspace_names_in_other_spellings(rest):
    owner = read("Brightspace", f"133-805 - Jo-Ann Doe{rest}")
    assert (owner.name, owner.time, owner.file) == ("Jo-Ann Doe", datetime(2027, 3, 29, 13, 5), "a - b.ipynb")


def test_a_brightspace_date_with_two_readings_is_not_guessed():
    with pytest.raises(Ambiguous):
        read("Brightspace", "133-805 - Jo Doe - 03-04-2027 1305/a.ipynb")


def test_the_latest_readable_attempt_is_taken_whole_and_the_others_are_kept(room):
    attempt = "1001-2 - Jane Doe - Mar 4, 2027 {}/{}".format
    early = {attempt("1105 AM", "a.ipynb"): room.work("j", blank=True).bytes(), attempt("1105 AM", "old.py"): b""}
    late = {attempt("115 PM", "b.ipynb"): room.work("j").bytes(), attempt("300 PM", "b.pdf"): b"%PDF"}
    others = {"1002-2 - Li Wu - Mar 4, 2027 115 PM/essay.docx": b"PK", "index.html": b""}
    output = room("collect", LESSON, write_zip(room.root / "all.zip", early | late | others), fails=True)
    assert all(name in output for name in ("a.ipynb", "b.pdf", "essay.docx", "index.html"))
    room("collect", LESSON, write_zip(room.root / "stale.zip", early))
    assert sorted(path.name for path in room.root.glob("submitted/*/*/*")) == [f"{LESSON}.ipynb", "timestamp.txt"]
    assert len(list(room.root.glob("attempts/1001/*/*/old.py"))) == 1
    room("grade")
    assert room.scores() == {"1001": room.full()}
    assert room.table()["1002"]["status"] == "not graded"


def test_a_plain_folder(room, tmp_path):
    work, folder = room.work("x").bytes(), tmp_path / "hand-ins"
    packed = write_zip(io.BytesIO(), {"work/trees.ipynb": work}).getvalue()
    files = {"ada/deep/mine.ipynb": work, "BEN.ipynb": work, "cyd_trees.zip": packed, "ada_and_ben.ipynb": work}
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    (tmp_path / "class.csv").write_text("Username\nada\nben\ncyd\ndee\n")
    room("simulate", LESSON, "--students", 2)
    output = room("collect", LESSON, folder, "--roster", tmp_path / "class.csv", fails=True)
    assert "could be from ada or ben" in output and "Missing: (dee)" in output
    room("grade")
    assert room.scores() == dict.fromkeys(["ada", "ben", "cyd"], room.full())


def test_namesakes_are_graded_but_never_guessed_between(room):
    system = SYSTEMS["Brightspace"]
    sheet = system.sheet.format("", "").replace("Wu,Li", "Doe,Jane")
    (room.root / "sheet.csv").write_text(sheet, encoding="utf-8")
    write_zip(room.root / "d.zip", {system.paths[0]: room.work("j").bytes()})
    assert "could be 007 or 009" in room("collect", LESSON, "d.zip", "--roster", "sheet.csv", fails=True)
    room("grade")
    assert "by hand" in room(
        "export", LESSON, "--sheet", "sheet.csv", "-o", "out.csv", "--unmarked-as-zero", fails=True
    )
    assert (room.root / "out.csv").read_text("utf-8") == sheet


def test_dangerous_archives_are_refused(room, monkeypatch):
    work = room.work("x").bytes()
    for cause, name in {"leads outside": "../a.ipynb", "outside it": "C:\\a.ipynb", "nested": "d/" * 30 + "a"}.items():
        assert cause in room(
            "collect", LESSON, write_zip(room.root / "d.zip", {"ok.ipynb": work, name: b""}), fails=True
        )
    (room.root / "cut.zip").write_bytes((room.root / "d.zip").read_bytes()[:500])
    assert "cut off" in room("collect", LESSON, "cut.zip", fails=True)
    assert not (room.root / "submitted").exists()

    nested = work
    for name in ("a.ipynb", "a.zip", "a.zip"):
        nested = write_zip(io.BytesIO(), {name: nested}).getvalue()
    write_zip(room.root / "d.zip", {"ok.ipynb": work, "nested.zip": nested, "huge.ipynb": bytes(201 * 2**20)})
    output = room("collect", LESSON, "d.zip", fails=True)
    assert "zips are nested" in output and "larger than 200 MB" in output
    assert [path.name for path in (room.root / "submitted").iterdir()] == ["ok"]
    monkeypatch.setattr("autograder.lms.archive.MAX_DOWNLOAD_BYTES", 2**20)
    assert "was refused" in room("collect", LESSON, "d.zip", fails=True)
