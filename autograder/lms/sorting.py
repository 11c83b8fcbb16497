"""Sorting a download's files into each student's attempts."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from autograder.basics.errors import CourseError
from autograder.basics.files import decoded
from autograder.basics.spelling import folder_name, letters_of, words_of
from autograder.basics.summary import Summary
from autograder.course.blueprint import Blueprint
from autograder.course.collected import Collected
from autograder.lms.archive import Entry, is_clutter
from autograder.lms.naming import Ambiguous, Owner, owner_reader, recognise, upload_number
from autograder.lms.roster import BLACKBOARD, CANVAS, PLAIN, Enrolled, Roster
from course_lib.exercises import SUBJECT_WORDS

# What students add to their login in a file's name. Any other word could be a stranger's name.
NOT_NAMES = {"assignment", "copy", "course", "final", "homework", "lesson", "notebook", "submission"}


@dataclass
class Attempt:
    owner: Owner  # of its notebook
    entries: dict[str, Entry] = field(default_factory=dict)


class Sorter:
    def __init__(self, blueprint: Blueprint, record: Collected, roster: Roster | None, summary: Summary) -> None:
        self.record, self.roster, self.summary = record, roster, summary
        self.not_names = {*NOT_NAMES, *SUBJECT_WORDS} | {
            w for name in [blueprint.assignment, *blueprint.notebooks] for w in words_of(name)
        }
        self.filed_before = {person["prefix"]: student for student, person in record.students.items()}
        self.groups = {letters_of(p["name"]): student for student, p in record.students.items() if p.get("members")}

    def sort_out(self, entries: list[Entry]) -> dict[str, list[Attempt]]:
        """Each student's attempts, oldest first."""
        if clutter := [entry.path for entry in entries if is_clutter(entry.path)]:
            self.summary.notices.append(f"Not used: {len(clutter)} hidden or library files, such as {clutter[0]}")
        entries = [entry for entry in entries if not is_clutter(entry.path)]
        paths = [entry.path for entry in entries]
        system = self.record.system = recognise(paths)
        if self.roster and PLAIN not in (system, self.roster.system) and system != self.roster.system:
            raise CourseError(f"The download is from {system}, but the roster is from {self.roster.system}.")
        names = _names_on_receipts(entries) if system == BLACKBOARD else {}
        enrolled = {each.id.casefold(): each.name for each in (self.roster.students if self.roster else [])}
        owner_of = owner_reader(system, paths, enrolled | names)

        attempts: dict[str, dict[datetime | None, Attempt]] = defaultdict(dict)
        for entry in entries:
            try:
                owner = owner_of(entry.path)
                if owner is None and _is_work(entry.path):
                    raise Ambiguous("its name does not say whose it is")
                student = self._folder_for(owner) if owner else ""
            except Ambiguous as doubt:
                self.summary.problems.append(f"Not used: {entry.path}: {doubt}")
                continue
            if owner is None:
                self.summary.notices.append(f"Not used: {entry.path}")
                continue
            person = self.record.person(student)
            person["name"] = person["name"] or names.get(owner.student.casefold(), owner.name)
            attempt = attempts[student].setdefault(owner.time, Attempt(owner))
            attempt.owner = max(attempt.owner, owner, key=lambda o: (_is_work(o.file), upload_number(o.prefix)))
            if not owner.file:
                self.summary.notices.append(f"Not used: the receipt {entry.path}")
            else:
                clash = owner.file in attempt.entries
                attempt.entries[f"{len(attempt.entries)}-{owner.file}" if clash else owner.file] = entry
        return {s: [mine[t] for t in sorted(mine, key=lambda t: t or datetime.min)] for s, mine in attempts.items()}

    def _folder_for(self, owner: Owner) -> str:
        student, system = owner.student, self.record.system
        if system == CANVAS and self.roster and self.roster.group_called(owner.name):  # any member may hand in
            return self.groups.setdefault(letters_of(owner.name), student)
        if system != PLAIN:
            return folder_name(student)
        roster = self.roster
        matches = (roster.find(student, "", PLAIN) or self._named_within(student, roster)) if roster else []
        if len(matches) > 1:
            raise Ambiguous(f"it could be from {' or '.join(match.id for match in matches)}")
        student, before = matches[0].id if matches else student, self.filed_before.get(owner.prefix, "")
        folder = before if before and letters_of(before) == letters_of(student) else folder_name(student)
        if matches:
            self.record.person(folder)["logins"] = matches[0].logins
        return folder

    def _named_within(self, stem: str, roster: Roster) -> list[Enrolled]:
        """For a file such as jdoe_final (2).ipynb. A short number is more likely a lesson's or a copy's than an id."""
        words = [word for word in re.split(r"[\s_()-]+", stem) if word and not re.fullmatch(r"\d\d?", word)]
        words = [word for word in words if word.casefold() not in self.not_names]
        matches = list(dict.fromkeys(match for word in words for match in roster.with_login(word)))
        if len(matches) == 1 and not {w for word in words for w in words_of(word)} <= _own_words(matches[0]):
            return []
        return matches or roster.with_name(" ".join(words))


def _own_words(enrolled: Enrolled) -> set[str]:
    return {word for text in [enrolled.name, *enrolled.logins] for word in words_of(text)}


def _is_work(name: str) -> bool:
    return name.lower().endswith((".ipynb", ".zip"))


def _names_on_receipts(entries: list[Entry]) -> dict[str, str]:
    receipts = (
        entry for entry in entries if re.search(r"_attempt_[\d-]+\.txt$", entry.path) and 0 < entry.size < 2**20
    )
    lines = (re.match(r"Name: (.*) \((.+)\)", decoded(entry.read())[0]) for entry in receipts)
    return {line[2].casefold(): line[1] for line in lines if line}
