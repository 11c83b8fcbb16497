"""Gathering from a course what its submissions are graded against."""

from dataclasses import asdict

from autograder.blueprint import Blueprint
from autograder.course import Course
from autograder.files import digest
from autograder.run.steps import Limits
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
    """When this changes, everyone is graded again."""
    return digest(job.given_files, job.blueprint.digest, asdict(job.limits))
