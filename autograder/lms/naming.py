"""Reading from a download's file names which LMS made it, and whose file each one is."""

import contextlib
import os
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from dateutil import parser

from autograder.lms.roster import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE, PLAIN

START = r"(?:[^/]+/)*?"  # a download that was unpacked and zipped again gains a folder
PATTERNS = {
    MOODLE: START + r"(?P<prefix>(?P<name>[^/]*)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_?/|_))(?P<file>.+)",
    BLACKBOARD: START + r"(?P<prefix>(?P<head>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5}))(?:_(?P<file>.+)|\.txt)",
    BRIGHTSPACE: START + r"(?P<prefix>(?P<id>\d+)-\d+ - (?P<name>[^/]+?) - (?P<date>[^/]{6,20}?\d{4}),?\s"
    r"(?P<clock>\d{1,2}[:_]?\d\d)\s?(?P<half>[AaPp][Mm])?(?:/| - ))(?P<file>.+)",
    CANVAS: START + r"(?:(?:LATE_)?anon_[A-Za-z0-9]+|[^/]*_\d+)_\d+_[^/]+",
}


@dataclass(frozen=True)
class Owner:
    student: str
    name: str
    file: str  # as the student named it; empty for a receipt
    prefix: str = ""  # what the LMS put in front
    time: datetime | None = None  # on the course's clock


class Ambiguous(Exception):
    pass


def recognise(paths: list[str]) -> str:
    """The system whose pattern fits the most files, if that is at least half of the notebooks."""
    counts = {system: sum(bool(re.fullmatch(pattern, path)) for path in paths) for system, pattern in PATTERNS.items()}
    enough = max(1, sum(path.lower().endswith(".ipynb") for path in paths) / 2)
    return next((system for system, count in counts.items() if count >= enough), PLAIN)


def owner_reader(system: str, paths: list[str], known: set[str]) -> Callable[[str], Owner | None]:
    """`known` holds the ids that are on the roster or on receipts. The reader raises `Ambiguous` rather than guess."""
    if system == PLAIN:
        wrapper = _wrapper_folder(paths)
        return lambda path: _plain(path.removeprefix(wrapper))
    if system == CANVAS:
        return _canvas_reader(paths, known)
    title = _blackboard_title(paths, known) if system == BLACKBOARD else ""

    def read(path: str) -> Owner | None:
        if not (match := re.fullmatch(PATTERNS[system], path)):
            return None
        if system == MOODLE:
            return Owner(match["id"], match["name"], match["file"], match["prefix"])
        try:
            if system == BRIGHTSPACE:
                return Owner(match["id"], match["name"], match["file"], match["prefix"], _brightspace_time(match))
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
        except (ValueError, OverflowError):
            raise Ambiguous("the time in its name cannot be read") from None
        return Owner(match["head"].removeprefix(title), "", match["file"] or "", match["prefix"] + "_", time)

    return read


def _canvas_reader(paths: list[str], known: set[str]) -> Callable[[str], Owner | None]:
    """Files named like ada_2027_1_trees.ipynb only look like Canvas's, and then one id has several names."""
    names: dict[str, set[str]] = defaultdict(set)

    def read(path: str) -> Owner | None:
        if not re.fullmatch(PATTERNS[CANVAS], path):
            return None
        owner = _canvas(PurePosixPath(path).name, known)
        names[owner.student].add(owner.name)
        if len(names[owner.student]) > 1:
            raise Ambiguous(f"the id {owner.student} goes with several names. Give each student a folder")
        return owner

    for path in paths:
        with contextlib.suppress(Ambiguous):
            read(path)
    return read


def _canvas(name: str, known: set[str]) -> Owner:
    if anonymous := re.fullmatch(r"((?:LATE_)?anon_([A-Za-z0-9]+)_\d+_)(.+)", name):
        return Owner(f"anon-{anonymous[2]}", "", anonymous[3], anonymous[1])
    # Both the student's name and the file's may hold numbers, so any two numbers in a row might be the ids.
    pairs = list(re.finditer(r"(?=(_LATE)?_([1-9]\d*)_([1-9]\d*)_(.+))(?<!_LATE)", name))
    tests: list[Callable[[re.Match[str]], object]] = [
        lambda pair: pair[1],
        lambda pair: pair[2] in known,
        lambda pair: min(len(pair[2]), len(pair[3])) >= 3,
    ]
    for test in tests:
        if len(pairs) > 1 and test is tests[2] and pairs[0][2] in known:
            break  # two enrolled students: the length of their ids settles nothing
        pairs = [pair for pair in pairs if test(pair)] or pairs
    if len(pairs) != 1:
        ids = " or ".join(pair[2] for pair in pairs)
        raise Ambiguous(f"its name could mean student {ids}" if pairs else "its name holds no student id")
    (pair,) = pairs
    return Owner(pair[2], name[: pair.start()], pair[4], name[: pair.start(4)])


def _blackboard_title(paths: list[str], known: set[str]) -> str:
    """The title and the user name are joined by an underscore, and either may hold more of them."""
    heads = sorted({match["head"] for path in paths if (match := re.fullmatch(PATTERNS[BLACKBOARD], path))})
    common = os.path.commonprefix(heads)
    titles = [common[: end + 1] for end, letter in enumerate(common) if letter == "_"]
    return max(titles, key=lambda t: (sum(head[len(t) :].casefold() in known for head in heads), len(t)), default="")


def _brightspace_time(match: re.Match[str]) -> datetime:
    hour, minute = divmod(int(re.sub(r"\D", "", match["clock"])), 100)  # "115 PM" is a quarter past one
    if match["half"]:
        hour = hour % 12 + (12 if match["half"].upper() == "PM" else 0)
    if not re.search("[A-Za-z]", match["date"]):
        raise ValueError("a date in numbers could be read two ways")
    return parser.parse(match["date"]).replace(hour=hour, minute=minute)


def _wrapper_folder(paths: list[str]) -> str:
    """A folder around everything, unless it is the folder of the only student."""
    shared = os.path.commonprefix(paths).rpartition("/")[0]
    work = {path[len(shared) + 1 :].split("/")[0] for path in paths if path.lower().endswith((".ipynb", ".zip"))}
    return f"{shared}/" if shared and len(work) > 1 else ""


def _plain(path: str) -> Owner | None:
    """A folder for each student, or a notebook or a zip named after them."""
    student, slash, file = path.partition("/")
    if slash:
        return Owner(student, "", file, f"{student}/")
    stem, dot, ending = path.rpartition(".")
    return Owner(stem, "", path, f"{stem}/") if dot and ending.lower() in ("ipynb", "zip") else None
