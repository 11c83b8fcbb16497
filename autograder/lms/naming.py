"""Reading from a download's file names which LMS made it, and whose file each one is."""

import contextlib
import functools
import os
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from autograder.basics.spelling import could_be_one_name
from autograder.lms.roster import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE, PLAIN

START = r"(?:[^/]+/)*?"  # a download that was unpacked and zipped again gains a folder
# Brightspace writes the date and the time as the instructor's language does.
IN_DATE = r"(?:(?!-\s)[^/])"
MORNING, AFTERNOON = r"a\.?\s?m\.?|上午|午前|오전", r"p\.?\s?m\.?|下午|午後|오후"
WHEN = (
    rf"(?i:(?P<date>{IN_DATE}{{0,30}}?\d{{4}}{IN_DATE}{{0,12}}?),?\s(?P<before>{MORNING}|{AFTERNOON})?\s?"
    rf"(?P<clock>\d{{1,2}}\s?[:_.h]?\s?\d\d)\s?(?P<after>{MORNING}|{AFTERNOON}|uhr|uur|h)?)"
)
PATTERNS = {
    MOODLE: START + r"(?P<prefix>(?P<name>[^/]*)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_?/|_))(?P<file>.+)",
    BLACKBOARD: START + r"(?P<prefix>(?P<head>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5}))(?:_(?P<file>.+)|\.txt)",
    BRIGHTSPACE: START + rf"(?P<prefix>(?P<id>\d+)-\d+\s?-\s?(?P<name>[^/]+?)\s?-\s{WHEN}(?:/|\s?-\s))(?P<file>.+)",
    CANVAS: START + r"(?:(?:LATE_)?anon_[A-Za-z0-9]+|[^/]*_\d+)_\d+_[^/]+",
}


@dataclass(frozen=True)
class Owner:
    student: str
    name: str
    file: str  # as the student named it; empty for a receipt
    prefix: str = ""  # what the LMS put in front
    time: datetime | None = None  # on the course's clock


def upload_number(prefix: str) -> int:
    """Canvas numbers the files in the order in which they were uploaded."""
    number = re.search(r"_(\d+)_$", prefix)
    return int(number[1]) if number else 0


class Ambiguous(Exception):
    pass


def recognise(paths: list[str]) -> str:
    """The system whose pattern fits the most files, if that is at least half of the notebooks."""
    counts = {system: sum(bool(re.fullmatch(pattern, path)) for path in paths) for system, pattern in PATTERNS.items()}
    enough = max(1, sum(path.lower().endswith(".ipynb") for path in paths) / 2)
    return next((system for system, count in counts.items() if count >= enough), PLAIN)


def owner_reader(system: str, paths: list[str], known: dict[str, str]) -> Callable[[str], Owner | None]:
    """`known` holds the names on the roster or on receipts, by id. The reader raises `Ambiguous` rather than guess."""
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
            raise Ambiguous("the time in its name cannot be read, or can be read in two ways") from None
        return Owner(match["head"].removeprefix(title), "", match["file"] or "", match["prefix"] + "_", time)

    return read


def _canvas_reader(paths: list[str], known: dict[str, str]) -> Callable[[str], Owner | None]:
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


def _canvas(name: str, known: dict[str, str]) -> Owner:
    if anonymous := re.fullmatch(r"((?:LATE_)?anon_([A-Za-z0-9]+)_\d+_)(.+)", name):
        return Owner(f"anon-{anonymous[2]}", "", anonymous[3], anonymous[1])
    # The ids are the first two numbers in a row, unless the student's name itself ends in a number.
    pairs = list(re.finditer(r"(?=(_LATE)?_([1-9]\d*)_([1-9]\d*)_(.+))(?<!_LATE)", name))
    if not pairs:
        raise Ambiguous("its name holds no student id")
    enrolled = [pair for pair in pairs if pair[2] in known]
    confirmed = [p for p in enrolled if known[p[2]] and could_be_one_name(name[: p.start()], known[p[2]])]
    if not confirmed and enrolled and pairs[0] not in enrolled:
        raise Ambiguous(f"its name could mean student {pairs[0][2]} or {enrolled[0][2]}")
    pair = (confirmed or pairs)[0]
    return Owner(pair[2], name[: pair.start()], pair[4], name[: pair.start(4)])


def _blackboard_title(paths: list[str], known: dict[str, str]) -> str:
    """The title and the user name are joined by an underscore, and either may hold more of them."""
    heads = sorted({match["head"] for path in paths if (match := re.fullmatch(PATTERNS[BLACKBOARD], path))})
    common = os.path.commonprefix(heads)
    titles = [common[: end + 1] for end, letter in enumerate(common) if letter == "_"]
    return max(titles, key=lambda t: (sum(head[len(t) :].casefold() in known for head in heads), len(t)), default="")


def _brightspace_time(match: re.Match[str]) -> datetime:
    hour, minute = divmod(int(re.sub(r"\D", "", match["clock"])), 100)  # "115 PM" is a quarter past one
    half = match["before"] or match["after"] or ""
    if re.fullmatch(f"(?i){MORNING}|{AFTERNOON}", half):
        hour = hour % 12 + (12 if re.fullmatch(f"(?i){AFTERNOON}", half) else 0)
    return _day(match["date"]).replace(hour=hour, minute=minute)


@functools.lru_cache(maxsize=1024)
def _day(text: str) -> datetime:
    import dateparser  # it takes a moment to load

    orders = ["YMD"] if re.match(r"\d{4}", text) else ["DMY", "MDY"]
    days = {dateparser.parse(text, settings={"STRICT_PARSING": True, "DATE_ORDER": order}) for order in orders}
    (day,) = filter(None, days)  # a ValueError unless there is exactly one way to read it
    return day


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
