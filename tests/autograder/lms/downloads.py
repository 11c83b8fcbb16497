"""What each LMS hands an instructor, for a class of three. The third hands in nothing."""

import zipfile
from dataclasses import dataclass

from tests.courses import nbgrader_cell, read_csv, write_master


@dataclass
class System:
    students: list[str]  # the folders in which the first two are filed
    paths: list[str]
    sheet: str  # with a {} for each mark


SYSTEMS = {
    "Canvas": System(
        ["4021", "77"],
        ["doe_2_jane_LATE_4021_88310_02_trees-1.ipynb", "núñezjosé_77_88311_Untitled.ipynb"],
        "Student,ID,SIS User ID,SIS Login ID,Section,Essay (8),Node Impurity (9),Current Score\r\n"
        "    Points Possible,,,,,5.00,100.00,(read only)\r\n"
        '"Doe, Jane",4021,007,jdoe,"A",4.50,{},\r\n"Núñez, José",77,008,jnunez,A,EX,{},\r\n"Wu, Li",78,009,lwu,A,,,\r\n',
    ),
    "Moodle": System(
        ["5512", "5513"],
        ["Jane Doe_5512_assignsubmission_file_/trees.ipynb", "José Núñez_5513_assignsubmission_file_my_trees.ipynb"],
        "\ufeffIdentifier,Full name,ID number,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
        '"Participant 5512","Jane Doe",007,{},100.00,-,"two\nlines"\nParticipant 5513,José Núñez,008,{},100.00,-,\n'
        "Participant 5514,Li Wu,009,,100.00,-,\n",
    ),
    "Blackboard": System(
        ["j_doe", "j_nunez"],
        [
            "Week_2_j_doe_attempt_2027-03-04-13-15-00_trees.ipynb",
            "Week_2_j_nunez_attempt_2027-03-04-09-00-00_a_b.ipynb",
        ],
        "Last Name,First Name,Username,Student ID,Total [Total Pts: up to 9 Score] |1,Week_2 [Total Pts: 100 Score] |12\n"
        "Doe,Jane,j_doe,007,,{}\nNúñez,José,j_nunez,008,,{}\nWu,Li,lwu,009,,\n",
    ),
    "Brightspace": System(
        ["1001", "1002"],
        [
            "1001-2002 - Jane Doe - Mar 4, 2027 115 PM/trees.ipynb",
            "1002-2002 - José Núñez - Mar 4, 2027 900 AM/t.ipynb",
        ],
        "OrgDefinedId,Last Name,First Name,Node impurity Points Grade <Numeric MaxPoints:100>,End-of-Line Indicator\n"
        "#007,Doe,Jane,{},#\n#008,Núñez,José,{},#\n#009,Wu,Li,,#\n",
    ),
}


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def snapshot(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


RIGHT, WRONG, BLANK = "def twice(x):\n    return x + x", "def twice(x):\n    return 0", ""


class Homework:
    """A course with one small assignment, hw2. RIGHT work earns 10 of 10, and other work nothing."""

    def __init__(self, room):
        self.room, self.root = room, room.root
        solution = "def twice(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
        cells = [nbgrader_cell("answer", solution, solution=True), nbgrader_cell("test", "assert twice(2) == 4", 10)]
        write_master(room.root, "hw2", "hw2", cells)
        room("release", "hw2")

    def notebook(self, answer):
        work = self.room.work("", "hw2", blank=True)
        work["answer"] = answer or work["answer"]["source"]
        return work.bytes()

    def sheet(self, text, name="sheet.csv"):
        (self.root / name).write_text(text, encoding="utf-8")
        return name

    def collect(self, answers, *options, fails=False):
        write_zip(self.root / "download.zip", {name: self.notebook(answer) for name, answer in answers.items()})
        return self.room("collect", "hw2", "download.zip", *options, fails=fails)

    def export(self, *options, fails=False):
        self.room("grade", "hw2")
        return self.room("export", "hw2", "--sheet", "sheet.csv", "-o", "out.csv", *options, fails=fails)

    def column(self, heading):
        return [row[heading] for row in read_csv(self.root / "out.csv")]
