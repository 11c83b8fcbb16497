"""Putting a student's latest attempt under submitted/, and every other one in attempts/."""

import re

from autograder.basics.errors import Unusable
from autograder.basics.files import Files, decoded, digest, name_on_disk, replace_folder
from autograder.basics.summary import Summary
from autograder.course.blueprint import Blueprint
from autograder.course.collected import Collected, Person
from autograder.course.folder import Course
from autograder.gradebook.deadlines import to_utc
from autograder.lms.archive import read_attempt
from autograder.lms.naming import upload_number
from autograder.lms.roster import CANVAS
from autograder.lms.sorting import Attempt
from autograder.rebuild.finding import EXCHANGE_FILES, find_notebooks

ZIP_CLOCK_STEP = 2  # seconds


class Filer:
    def __init__(self, course: Course, blueprint: Blueprint, record: Collected, summary: Summary, latest: bool) -> None:
        """`latest` is the instructor's word that this download is, where it does not show that itself."""
        self.course, self.blueprint, self.record, self.summary, self.latest = course, blueprint, record, summary, latest

    def file(self, student: str, attempts: list[Attempt]) -> bool:
        """Returns whether any attempt was usable. The latest with a readable notebook counts, whole."""
        taken, faults = False, []
        for attempt in reversed(attempts):
            names = ", ".join(entry.path for entry in attempt.entries.values()) or "an attempt with no files"
            try:
                files = self._read(attempt)
                try:
                    answered = self._name_notebooks(files, student)
                except Unusable:
                    self._keep(student, files)
                    raise
                if taken:
                    self._keep(student, files)
                    self.summary.notices.append(f"Not used, but kept as an earlier attempt: {names}")
                else:
                    self._take(student, attempt, files, answered)
                    taken = True
            except (Unusable, NotADirectoryError, IsADirectoryError, FileExistsError) as fault:
                (self.summary.notices if taken else self.summary.problems).append(f"Not used: {names}: {fault}")
                faults.append(str(fault))
        self.record.person(student)["problem"] = "" if taken else faults[0]
        return taken

    def _read(self, attempt: Attempt) -> Files:
        files = {name: data for name, data in read_attempt(attempt.entries).items() if name not in EXCHANGE_FILES}
        if any(len(part.encode()) > 240 for name in files for part in name.split("/")):
            raise Unusable("a file's name is too long")
        if attempt.owner.time:
            files["timestamp.txt"] = f"{to_utc(self.course, attempt.owner.time):%Y-%m-%d %H:%M:%S} UTC".encode()
        return files

    def _name_notebooks(self, files: Files, student: str) -> int:
        """Gives each its proper name, where nbgrader's own commands look for it, and counts the answers."""
        notebooks = find_notebooks(files, self.blueprint, student).notebooks
        for notebook, found in notebooks.items():
            if found.path != (proper := f"{notebook}.ipynb") and "/" not in found.path and proper not in files:
                files[proper] = files.pop(found.path)
        return sum(found.rebuilt.answered for found in notebooks.values())

    def _take(self, student: str, attempt: Attempt, files: Files, answered: int) -> None:
        person = self.record.person(student)
        current = self.course.submitted_files(self.blueprint.assignment, student)
        is_new, saved = _work(files) != _work(current), max(entry.saved for entry in attempt.entries.values())
        is_later = self._order_by_lms(person, attempt, files, current) if current else True
        if is_later is None:
            is_later = self.latest or not is_new or self._order_by_signs(student, files, current, saved, answered)
        if is_later is None:
            self._keep(student, files)
            self.summary.problems.append(
                f"{student} has older files or fewer answers here than in the work that was filed before, which "
                "stays. If this download is the latest, collect it again with --latest"
            )
            return
        if is_later:
            if current and is_new:
                self._keep(student, current)
                self.summary.notices.append(f"{student} has new work. The earlier attempt is kept in attempts/")
            if digest(files) != digest(current):
                replace_folder(self.course.folder("submitted", self.blueprint.assignment, student), files)
            saved = saved if is_new else max(saved, person.get("saved", 0))
            person.update({"prefix": attempt.owner.prefix, "file": attempt.owner.file, "saved": saved})
        elif is_new:
            self._keep(student, files)
            self.summary.notices.append(f"{student}: a later attempt was filed before, and stays.")
        if _work(files) not in person["attempts"]:
            person["attempts"].append(_work(files))

    def _order_by_lms(self, person: Person, attempt: Attempt, files: Files, current: Files) -> bool | None:
        """Whether it is later than the filed attempt, by the LMS's times or numbers. None if they do not say."""
        time, filed_time = (each.get("timestamp.txt", b"")[:19] for each in (files, current))
        if time and filed_time and time != filed_time:
            return time > filed_time
        number, filed_number = map(upload_number, (attempt.owner.prefix, person["prefix"]))
        if self.record.system == CANVAS and filed_number and number != filed_number:
            return number > filed_number
        return None

    def _order_by_signs(self, student: str, files: Files, current: Files, saved: float, answered: int) -> bool | None:
        """None where it looks like a step back, which only a person can allow."""
        person = self.record.person(student)
        if _work(files) in person["attempts"]:
            return False
        try:
            filed_answers = self._name_notebooks(dict(current), student)
        except Unusable:
            return True
        return None if answered < filed_answers or saved < person.get("saved", 0) - ZIP_CLOCK_STEP else True

    def _keep(self, student: str, files: Files) -> None:
        time = re.sub(r"\W+", "-", decoded(files.get("timestamp.txt", b"undated"))[0])[:19]
        folder = self.course.root / name_on_disk(
            f"attempts/{student}/{self.blueprint.assignment}/{time}-{_work(files)[:8]}"
        )
        if not folder.exists():
            replace_folder(folder, files)


def _work(files: Files) -> str:
    return digest({name: data for name, data in files.items() if name not in EXCHANGE_FILES})
