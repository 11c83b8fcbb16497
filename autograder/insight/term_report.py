"""The term on one page: each topic's mastery over time, and who is falling behind."""

import statistics
from collections import defaultdict
from dataclasses import dataclass

from autograder.basics.files import write_file
from autograder.basics.summary import Summary
from autograder.course.folder import Course
from autograder.gradebook.connection import opened
from autograder.gradebook.term import Student
from autograder.insight.lessons import Lessons
from autograder.insight.term_marks import MISSING, Column, Term, read_term
from autograder.pages.rendering import page

LOW = 0.5
FALL = 0.2  # of the points, against the class's own change
RECENT = 2  # assignments

Topic = tuple[str, str]


@dataclass
class Behind:
    student: Student
    reasons: list[str]
    shares: list[float | str]  # for each assignment
    weakest: list[str]


def write_term_report(course: Course) -> Summary:
    with opened(course) as db:
        term, lessons = read_term(course, db), Lessons(course)
        topics = {name: lessons.topic(name) for column in term.columns for name, _ in column.exercises.values()}
    mastery: dict[Topic, dict[str, float]] = defaultdict(dict)
    for column in term.columns:
        for topic, share in _by_topic([column], term.students, topics).items():
            mastery[topic][column.name] = share
    means = {c.name: _mean([_share(c, student) for student in term.students]) for c in term.columns}
    behind = [each for student in term.students if (each := _behind(term, student, means, topics))]
    behind.sort(key=lambda each: (-len(each.reasons), _mean(each.shares)))
    path = course.root / "reports" / "term.html"
    write_file(path, page("term.html", term=term, mastery=sorted(mastery.items()), means=means, behind=behind))
    return Summary(
        [f"{len(behind)} of {len(term.students)} are falling behind. The term's report is {path}"], term.notices
    )


def _by_topic(columns: list[Column], students: list[Student], topics: dict[str, Topic]) -> dict[Topic, float]:
    earned, possible = defaultdict[Topic, float](float), defaultdict[Topic, float](float)
    for column in columns:
        for student in students:
            for exercise, share in column.outcomes[student].shares.items():
                taught, points = column.exercises[exercise]
                earned[topics[taught]] += share * points
                possible[topics[taught]] += points
    return {topic: earned[topic] / possible[topic] for topic in possible}


def _share(column: Column, student: Student) -> float | str:
    """Until the written answers are marked, that of the exercises."""
    outcome = column.outcomes[student]
    if not outcome.word:
        return outcome.points / column.out_of
    points = {exercise: column.exercises[exercise][1] for exercise in outcome.shares}
    return (
        sum(outcome.shares[each] * points[each] for each in points) / sum(points.values()) if points else outcome.word
    )


def _mean(shares: list[float | str]) -> float:
    return statistics.fmean([share for share in shares if not isinstance(share, str)] or [0])


def _behind(term: Term, student: Student, means: dict[str, float], topics: dict[str, Topic]) -> Behind | None:
    shares = [_share(column, student) for column in term.columns]
    marked = [
        (share, means[c.name]) for c, share in zip(term.columns, shares, strict=True) if not isinstance(share, str)
    ]
    leads = [share - mean for share, mean in marked]
    reasons = []
    if missed := [
        c.name for c, share in zip(term.columns[-RECENT:], shares[-RECENT:], strict=True) if share == MISSING
    ]:
        reasons.append(f"Did not hand in {' or '.join(missed)}")
    if marked and (lately := statistics.fmean(share for share, _ in marked[-RECENT:])) < LOW:
        reasons.append(f"Only {lately:.0%} lately")
    if len(leads) > 1 and leads[-1] < 0 and (fall := statistics.fmean(leads[:-1]) - leads[-1]) >= FALL:
        reasons.append(f"Has fallen by {100 * fall:.0f} points in 100, against the class")
    if not reasons:
        return None
    own = _by_topic(term.columns, [student], topics)
    return Behind(student, reasons, shares, [t[1] or t[0] for t in sorted(own, key=own.__getitem__)[:3] if own[t] < 1])
