"""Gathering from a course what its submissions are graded against."""

import functools
from dataclasses import asdict
from pathlib import Path

from autograder.basics.files import Files, digest, files_under
from autograder.course.blueprint import Blueprint
from autograder.course.folder import Course
from autograder.course.students_half import students_code
from autograder.run.protocol import Limits
from autograder.score.submission import Job


def job_for(course: Course, blueprint: Blueprint, ours: bool = False) -> Job:
    """`ours` says that the code is the instructor's or simulated, so it may run where nothing can be confined."""
    settings = course.settings
    students_may_edit = course.config.Autograde.get("exclude_overwriting", {}).get(blueprint.assignment, [])
    files = course.source_files(blueprint.assignment)
    return Job(
        blueprint=blueprint,
        given_files={name: data for name, data in files.items() if name not in students_may_edit},
        private=[str(course.root)],
        limits=Limits(cell_seconds=settings.cell_seconds, memory_mb=settings.memory_mb),
        must_confine=not (ours or settings.unconfined),
    )


def rules_digest(job: Job) -> str:
    """When this changes, no mark holds until it has been given again."""
    return digest(job.given_files, job.blueprint.digest, asdict(job.limits))


@functools.cache
def grader_digest() -> str:
    """When this changes, `grade` grades everyone again. Until then their marks stand."""
    return digest(engine_code() | students_code())[:16]


def engine_code() -> Files:
    return files_under(Path(__file__).parent.parent, "*.py", left_out={"shipped"})
