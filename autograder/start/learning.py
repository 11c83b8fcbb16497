"""A learner's own copy of the lessons, with worked solutions. Their work is never overwritten."""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from autograder.basics.files import Files, as_json, digest, replace_folder, write_file, write_files
from autograder.basics.summary import Summary, progress
from autograder.course.students_half import students_code
from autograder.release.edition import build_edition
from autograder.start.content import fingerprint, fingerprints, first_release, shipped_content
from autograder.start.courses import init
from autograder.start.upgrading import OFFERED, unit_of
from course_lib.exercises import FIRST_LESSON
from course_lib.exercises.authoring.bank import package_of

RECORD = ".lessons.json"  # for each lesson's folder: the edition that was put there, and its notebooks' fingerprints


def copy_lessons(folder: Path, can_begin: Callable[[], object] = lambda: None) -> Summary:
    """A missing or untouched lesson is brought up to date. For one with work in it, the new one is offered.

    `can_begin` is called as soon as the rest can be written beside an open JupyterLab: they are all new folders.
    """
    record = json.loads((folder / RECORD).read_bytes()) if (folder / RECORD).exists() else first_release("learner")
    editions, places = _editions(), {}
    for name, edition in editions.items():
        place = name if _may_replace(folder, name, record) else f"{OFFERED}/{name}"
        is_current = any(record.get(p, {}).get("edition") == edition and (folder / p).exists() for p in {name, place})
        was_offered = place != name and record.get(place, {}).get("edition") == edition
        if not (is_current or was_offered) and _may_replace(folder, place, record):
            places[name] = place

    summary = Summary([f"Your lessons are in {folder} ({len(places)} added, updated or offered)."])
    if not places:
        return summary
    with tempfile.TemporaryDirectory() as scratch:
        course = init(Path(scratch))
        for name, place in progress(places.items(), "Preparing your lessons"):
            waiting = list(places.values())[list(places).index(name) :]
            if (folder / FIRST_LESSON).exists() and not any((folder / each).exists() for each in waiting):
                can_begin()
            built = build_edition(course, name, for_class=False)
            course.store.write("numbers", name, built.numbers)  # which the practice bank must avoid
            (write_files if (folder / place).exists() else replace_folder)(
                folder / place, built.beside | built.notebooks
            )
            record[place] = {"edition": editions[name], "notebooks": fingerprints(built.notebooks)}
            write_file(folder / RECORD, as_json(record))
            if place != name:
                summary.notices.append(f"{name} has your work in it, and stays as it is. A newer one is in {place}")
    return summary


def _editions() -> dict[str, str]:
    """For each lesson, a digest that changes when its master, its exercises or the library does."""
    content, library = shipped_content(), digest(students_code())
    names = sorted({path.split("/")[1] for path in content if path.startswith("source/")})
    own = {name: {f"source/{name}", package_of(name).replace(".", "/")} for name in names}
    shared = set(map(unit_of, content)).difference(*own.values())

    def files_of(name: str) -> Files:
        return {path: data for path, data in content.items() if unit_of(path) in own[name] | shared}

    return {name: digest(files_of(name), library)[:16] for name in names}


def _may_replace(folder: Path, place: str, record: dict[str, Any]) -> bool:
    given = record.get(place, {}).get("notebooks", {})
    notebooks = (folder / place).glob("[!.]*.ipynb")
    return all(fingerprint(path.name, path.read_bytes()) == given.get(path.name) for path in notebooks)
