"""Filing an LMS download under submitted/.

Of a student's attempts, the latest that holds a readable notebook for the assignment is taken, whole.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from nbgrader import api
from sqlalchemy.orm import Session

from autograder.blueprint import Blueprint
from autograder.course import Course
from autograder.errors import CourseError, Unusable
from autograder.files import Files, decoded, digest, replace_folder
from autograder.gradebook.connection import opened
from autograder.gradebook.deadlines import to_utc
from autograder.lms.archive import Entry, is_clutter, list_download, read_attempt
from autograder.lms.naming import Ambiguous, Owner, owner_reader, recognise
from autograder.lms.record import Collected
from autograder.lms.roster import BLACKBOARD, BRIGHTSPACE, PLAIN, Enrolled, Roster, match_students
from autograder.outcome import Summary, progress
from autograder.rebuild.finding import EXCHANGE_FILES, find_notebooks
from autograder.score.autograded import defused
from autograder.simulate import remove_simulated


@dataclass
class Attempt:
    owner: Owner
    entries: dict[str, Entry] = field(default_factory=dict)


def collect(course: Course, assignment: str, download: Path, roster_file: Path | None = None) -> Summary:
    roster = Roster(roster_file) if roster_file else None
    entries = list_download(download)
    with opened(course) as db:
        collector = _Collector(course, Blueprint.load(course.store, assignment), roster)
        attempts = collector.sort_out(entries)
        if not attempts and not collector.summary.problems:
            raise CourseError(f"{download.name} holds nobody's work. Is it the download of submissions?")
        if removed := remove_simulated(course, db, assignment):
            collector.summary.notices.append(f"{removed} simulated students were removed, to make way for real ones.")
        filed = sum(collector.file(student, attempts[student]) for student in progress(sorted(attempts), "Collecting"))
        collector.match_roster(attempts)
        collector.record.download = download.resolve().name
        collector.record.save(course, assignment)
        _name_students(db, collector.record)

    summary, system = collector.summary, collector.record.system
    source = "a plain folder" if system == PLAIN else f"a {system} download"
    summary.lines.insert(0, f"{assignment}: {filed} of {len(attempts)} students filed from {source}.")
    if system in (BLACKBOARD, BRIGHTSPACE):
        summary.notices.insert(0, f"Its times name no time zone, and were read as {course.settings.timezone}.")
    else:
        summary.notices.insert(0, "This download has no times, so lateness is left to the LMS.")
    return summary


class _Collector:
    def __init__(self, course: Course, blueprint: Blueprint, roster: Roster | None) -> None:
        self.course, self.blueprint, self.roster = course, blueprint, roster
        self.record = Collected.load(course, blueprint.assignment)
        self.summary = Summary()

    def sort_out(self, entries: list[Entry]) -> dict[str, list[Attempt]]:
        """Each student's attempts, oldest first."""
        if clutter := [entry.path for entry in entries if is_clutter(entry.path)]:
            self.summary.notices.append(f"Not used: {len(clutter)} hidden or library files, such as {clutter[0]}")
        entries = [entry for entry in entries if not is_clutter(entry.path)]
        paths = [entry.path for entry in entries]
        system = recognise(paths)
        if self.roster and PLAIN not in (system, self.roster.system) and system != self.roster.system:
            raise CourseError(f"The download is from {system}, but the roster is from {self.roster.system}.")
        self.record.system = system
        names = _names_on_receipts(entries) if system == BLACKBOARD else {}
        known = {*names, *(student.id.casefold() for student in (self.roster.students if self.roster else []))}
        owner_of = owner_reader(system, paths, known)

        attempts: dict[str, dict[datetime | None, Attempt]] = defaultdict(dict)
        for entry in entries:
            try:
                owner = owner_of(entry.path)
                if owner is None and entry.path.lower().endswith((".ipynb", ".zip")):
                    raise Ambiguous("its name does not say whose it is")
                student = self._folder_name(owner) if owner else ""
            except Ambiguous as doubt:
                self.summary.problems.append(f"Not used: {entry.path}: {doubt}")
                continue
            if owner is None:
                self.summary.notices.append(f"Not used: {entry.path}")
                continue
            person = self.record.person(student)
            person["name"] = person["name"] or names.get(owner.student.casefold(), owner.name)
            attempt = attempts[student].setdefault(owner.time, Attempt(owner))
            if not owner.file:
                self.summary.notices.append(f"Not used: the receipt {entry.path}")
            else:
                clash = owner.file in attempt.entries
                attempt.entries[f"{len(attempt.entries)}-{owner.file}" if clash else owner.file] = entry
        return {s: [mine[t] for t in sorted(mine, key=lambda t: t or datetime.min)] for s, mine in attempts.items()}

    def _folder_name(self, owner: Owner) -> str:
        student = owner.student
        if self.roster and self.record.system == PLAIN:
            matches = self.roster.find(student, "", PLAIN) or _named_within(student, self.roster)
            if len(matches) > 1:
                raise Ambiguous(f"it could be from {' or '.join(match.id for match in matches)}")
            student = matches[0].id if matches else student
        return _safe(student)

    def file(self, student: str, attempts: list[Attempt]) -> bool:
        """Returns whether the student now has work under submitted/."""
        person, taken, faults = self.record.person(student), False, []
        for attempt in reversed(attempts):
            names = ", ".join(entry.path for entry in attempt.entries.values()) or "an attempt with no files"
            try:
                files = self._usable_files(attempt, student)
                if taken:
                    self._keep(student, files)
                    self.summary.notices.append(f"Not used, but kept as an earlier attempt: {names}")
                else:
                    self._take(student, files)
                    taken, person["prefix"] = True, attempt.owner.prefix
            except (Unusable, NotADirectoryError, IsADirectoryError, FileExistsError) as fault:
                (self.summary.notices if taken else self.summary.problems).append(f"Not used: {names}: {fault}")
                faults.append(str(fault))
        person["problem"] = "" if taken else faults[0]
        return taken

    def _usable_files(self, attempt: Attempt, student: str) -> Files:
        """With each notebook under its proper name, where nbgrader's own commands look for it."""
        files = {n: data for n, data in read_attempt(attempt.entries).items() if n not in EXCHANGE_FILES}
        if any(len(part.encode(errors="replace")) > 240 for name in files for part in name.split("/")):
            raise Unusable("a file's name is too long")
        for notebook, found in find_notebooks(files, self.blueprint, student).notebooks.items():
            if found.path != (proper := f"{notebook}.ipynb") and "/" not in found.path and proper not in files:
                files[proper] = files.pop(found.path)
        if attempt.owner.time:
            files["timestamp.txt"] = f"{to_utc(self.course, attempt.owner.time):%Y-%m-%d %H:%M:%S} UTC".encode()
        return files

    def _take(self, student: str, files: Files) -> None:
        assignment, seen = self.blueprint.assignment, self.record.person(student)["attempts"]
        folder = self.course.folder("submitted", assignment, student)
        current = self.course.submitted_files(assignment, student)
        times = [each.get("timestamp.txt", b"") for each in (files, current)]
        same_work = _work(files) == _work(current)
        is_older = not same_work and (times[0] < times[1] if all(times) else _work(files) in seen)
        if is_older:
            self._keep(student, files)
            self.summary.notices.append(f"{student}: a later attempt was filed before, and stays.")
        elif digest(files) != digest(current):
            if current and not same_work:
                self._keep(student, current)
            replace_folder(folder, files)
        if _work(files) not in seen:
            seen.append(_work(files))

    def _keep(self, student: str, files: Files) -> None:
        time = re.sub(r"\W+", "-", files.get("timestamp.txt", b"undated").decode(errors="replace"))[:19]
        folder = self.course.root / "attempts" / student / self.blueprint.assignment / f"{time}-{_work(files)[:8]}"
        if not folder.exists():
            replace_folder(folder, files)

    def match_roster(self, attempts: dict[str, list[Attempt]]) -> None:
        if self.roster is None:
            return
        record = self.record
        handed_in = [student for student, person in record.students.items() if person["attempts"] or person["problem"]]
        rows, doubts = match_students(self.roster, {s: record.students[s]["name"] for s in handed_in}, record.system)
        self.summary.problems += [doubts[student] for student in attempts if student in doubts]
        record.students = {student: record.students[student] for student in handed_in}
        for student, enrolled in rows.items():
            record.person(student).update(
                {"name": enrolled.name or record.person(student)["name"], "logins": enrolled.logins}
            )
        in_doubt = {each for s in doubts for each in self.roster.find(s, record.students[s]["name"], record.system)}
        accounted_for = in_doubt | set(rows.values())
        missing = [enrolled for enrolled in self.roster.students if enrolled not in accounted_for]
        for enrolled in missing:
            record.person(_safe(enrolled.id)).update({"name": enrolled.name, "logins": enrolled.logins})
        if missing:
            self.summary.lines.append("Missing: " + "; ".join(f"{e.name} ({e.id})".strip() for e in missing))


def _safe(student: str) -> str:
    return re.sub(r"[^\w@.+-]|^[.+@-]", "_", student)[:100] or "_"


def _work(files: Files) -> str:
    return digest({name: data for name, data in files.items() if name not in EXCHANGE_FILES})


def _named_within(stem: str, roster: Roster) -> list[Enrolled]:
    """For a file such as jdoe_trees.ipynb. A short number is more likely a lesson's or a copy's than an id."""
    words = [word for word in re.split(r"[\s_()-]+", stem) if len(word) > 2]
    return list(dict.fromkeys(match for word in words for match in roster.find(word, "", PLAIN)))


def _names_on_receipts(entries: list[Entry]) -> dict[str, str]:
    receipts = (
        entry for entry in entries if re.search(r"_attempt_[\d-]+\.txt$", entry.path) and 0 < entry.size < 2**20
    )
    lines = (re.match(r"Name: (.*) \((.+)\)", decoded(entry.read())[0]) for entry in receipts)
    return {line[2].casefold(): line[1] for line in lines if line}


def _name_students(db: Session, record: Collected) -> None:
    """So that Formgrader shows names. One that the instructor typed there stays."""
    known = {student.id: student for student in db.query(api.Student)}
    for student, person in record.students.items():
        if person["attempts"] and student not in known:
            last, comma, first = defused(person["name"]).partition(", ")
            if not comma:
                first, _, last = last.rpartition(" ")
            db.add(api.Student(id=student, first_name=first[:128] or None, last_name=last[:128] or None))
