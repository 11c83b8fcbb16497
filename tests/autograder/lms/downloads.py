"""What each LMS hands an instructor, for a class of three. The third hands in nothing."""

import zipfile
from dataclasses import dataclass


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
        "OrgDefinedId,Last Name,First Name,Trees Points Grade <Numeric MaxPoints:100>,End-of-Line Indicator\n"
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
