"""Bringing a course's copy of the lessons up to date.

Content moves in units, each taken or left whole: an assignment's folder in source/, or a folder or file of exercises.
"""

import re
import shutil
import tempfile
from collections import defaultdict
from datetime import datetime
from pathlib import Path

import autograder
from autograder.basics.errors import CourseError
from autograder.basics.files import Files, replace_folder, write_file, write_files, zipped
from autograder.basics.summary import Summary, progress
from autograder.course.config_files import CONFIG_FILE
from autograder.course.folder import Course
from autograder.course.store import CHECKOUT
from autograder.gradebook.connection import opened
from autograder.start.content import EXERCISES, Origin, content_of, fingerprints, shipped_content
from autograder.start.trial import obstacle_to
from course_lib.exercises.authoring.bank import package_of

OFFERED = "offered"


def upgrade(course: Course) -> Summary:
    if course.root == CHECKOUT:
        raise CourseError("This is the project's own folder, which git keeps up to date. Run this in a course.")
    with opened(course):
        origin = Origin.of(course.store)
        if _numbers(origin.version) > _numbers(autograder.__version__):
            raise CourseError(f"This course's lessons are from {origin.version}. Install that version, or a later one.")
        plan = _Plan(content_of(course), origin.files, shipped_content())
        if not plan.changed:
            return Summary([f"The lessons are up to date, at {origin}."])
        plan.hold_back_what_would_break(course)
        summary = Summary([f"The course's content was first backed up to {_back_up(course, plan.theirs)}"])
        _carry_out(course, plan, summary)
        Origin(autograder.__version__, plan.new_base()).save(course.store)
    summary.lines.append("No numbers, marks or handouts have changed. To hand out the new lessons: treecourse release")
    return summary


def unit_of(path: str) -> str:
    depth = 3 if path.startswith(f"{EXERCISES}/") else 2
    return "/".join(path.split("/")[:depth]).removesuffix(".py")


class _Plan:
    def __init__(self, theirs: Files, base: dict[str, str], new: Files) -> None:
        self.theirs, self.base, self.new = theirs, base, new
        self.their_prints, self.new_prints = fingerprints(theirs), fingerprints(new)
        self.paths: dict[str, set[str]] = defaultdict(set)  # of each unit, as it was or is shipped
        for path in base | self.new_prints:
            self.paths[unit_of(path)].add(path)
        held = set(map(unit_of, theirs))
        self.deleted = {unit for unit in map(unit_of, base) if unit not in held}
        self.changed = {
            unit
            for unit in self.paths.keys() - self.deleted
            if self._differ(unit, base, self.new_prints) and self._differ(unit, self.their_prints, self.new_prints)
        }
        edited = {unit for unit in self.paths.keys() - self.deleted if self._differ(unit, base, self.their_prints)}
        self.kept = dict.fromkeys(sorted(self.changed & edited), "you have edited it")
        for used in list(self.kept):
            for unit in sorted(self.changed):
                if used in self._used_by(unit):
                    self.kept.setdefault(unit, f"it uses your {used}")

    def hold_back_what_would_break(self, course: Course) -> None:
        """Each assignment must still load, and one that was handed out must still give the same marks."""
        waiting = course.assignments()
        while waiting:
            before, again = len(self.kept), []
            with tempfile.TemporaryDirectory() as scratch:
                write_files(Path(scratch), self.result())
                for assignment in progress(waiting, "Trying the new lessons"):
                    own = {f"source/{assignment}", package_of(assignment).replace(".", "/")}
                    units = own | {used for unit in own for used in self._used_by(unit)}
                    if not (units & self.changed) - self.kept.keys():
                        continue
                    if obstacle := obstacle_to(course, assignment, Path(scratch)):
                        self.kept |= dict.fromkeys(
                            ((own & self.changed) - self.kept.keys()) or (units & self.changed), obstacle
                        )
                        again.append(assignment)
            waiting = course.assignments() if again and len(self.kept) > before else []

    def result(self) -> Files:
        """The course's content afterwards. A file that is no longer shipped stays while another file uses it."""
        taken = {path for unit in self.changed - self.kept.keys() for path in self.paths[unit]}
        files = {path: data for path, data in self.theirs.items() if path not in taken}
        withdrawn = self.paths.keys() - set(map(unit_of, self.new))
        while needed := {
            p: d for p, d in self.theirs.items() if p not in files and unit_of(p) in withdrawn & _used_in(files)
        }:
            files |= needed
        return files | {path: data for path, data in self.new.items() if path in taken}

    def new_base(self) -> dict[str, str]:
        """What was left is still compared with what it came from, so that it is offered again."""
        left = {
            unit_of(path) for path in self.result() if path not in self.new and path in self.base
        } | self.kept.keys()
        old = {path: mark for path, mark in self.base.items() if unit_of(path) in left}
        return {path: mark for path, mark in self.new_prints.items() if unit_of(path) not in left} | old

    def _differ(self, unit: str, first: dict[str, str], second: dict[str, str]) -> bool:
        return any(first.get(path) != second.get(path) for path in self.paths[unit])

    def _used_by(self, unit: str) -> set[str]:
        return _used_in({path: data for path, data in self.theirs.items() if unit_of(path) == unit}) - {unit}


def _used_in(files: Files) -> set[str]:
    """The units of exercises that these files import."""
    imports = rb"course_lib\.exercises(?:\.(\w+)| import \(?([\w, ]+))"
    found = (
        b" ".join(names) for path, data in files.items() if path.endswith(".py") for names in re.findall(imports, data)
    )
    return {f"{EXERCISES}/{name.decode()}" for names in found for name in re.findall(rb"\w+", names)}


def _carry_out(course: Course, plan: _Plan, summary: Summary) -> None:
    result = plan.result()
    for unit in sorted(plan.changed - plan.kept.keys()):
        before, after = (
            {p: data for p, data in files.items() if unit_of(p) == unit} for files in (plan.theirs, result)
        )
        if before != after:
            _replace(course, unit, before, after)
            summary.lines.append(f"{'Added' if not before else 'Updated' if after else 'Removed'}: {unit}")
    offered = {path: data for path, data in plan.new.items() if unit_of(path) in plan.kept}
    if offered:
        write_files(course.root / OFFERED, offered | {".gitignore": b"*\n"})
    for unit, reason in sorted(plan.kept.items()):
        where = f"The new one is in {OFFERED}/{unit}" if unit in map(unit_of, offered) else "It is no longer shipped"
        summary.notices.append(f"{unit} stays as it is, because {reason}. {where}")


def _replace(course: Course, unit: str, before: Files, after: Files) -> None:
    kind, _, name = unit.partition("/")
    folder = course.folder("source", name) if kind == "source" else course.root / unit
    inside = {path.removeprefix(f"{unit}/"): data for path, data in after.items() if path.startswith(f"{unit}/")}
    if kind == "source":
        for path, data in inside.items():
            write_file(folder / path, data)
        for path in before.keys() - after.keys():
            (folder / path.removeprefix(f"{unit}/")).unlink()
        return
    if inside:
        replace_folder(folder, inside)  # at once, since half of a package would not load
    else:
        shutil.rmtree(folder, ignore_errors=True)
    if module := after.get(f"{unit}.py"):
        write_file(folder.with_suffix(".py"), module)
    else:
        folder.with_suffix(".py").unlink(missing_ok=True)


def _back_up(course: Course, content: Files) -> Path:
    path = course.store.folder / "backups" / f"content-{datetime.now():%Y%m%d-%H%M%S-%f}.zip"
    write_file(path, zipped(content | {CONFIG_FILE: (course.root / CONFIG_FILE).read_bytes()}))
    return path


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
