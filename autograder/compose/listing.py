"""The catalogue, as lines for a terminal and as a page with a sample of each question."""

from autograder.basics.errors import CourseError
from autograder.basics.files import write_file
from autograder.basics.summary import Summary, progress
from autograder.compose.catalogue import Entry, entries_of
from autograder.compose.model_cells import without_markers
from autograder.course.folder import Course
from autograder.pages.figures import figure_addresses
from autograder.pages.rendering import page
from course_lib.exercises.authoring.declaration import DeclarationError, FunctionExercise, is_drawn
from course_lib.exercises.authoring.sheets import build_sheet
from course_lib.exercises.authoring.variants import draw_variants


def write_catalogue(course: Course, words: list[str]) -> Summary:
    summary, entries, samples = Summary(), [], []
    for assignment in progress(course.assignments(), "Reading the bank"):
        try:
            found = [e for e in entries_of(course, assignment) if all(word.casefold() in e.text for word in words)]
            samples += [_sample(course, entry) for entry in found]
            entries += found
        except (CourseError, DeclarationError) as error:
            summary.problems.append(f"{assignment} is left out: {error}")
    if not entries:
        summary.problems.append(f"No exercise fits {' '.join(words)!r}." if words else "This course has no exercises.")
        return summary
    rows = [["Exercise", "Title", "Topic", "Kind", "Points", "Minutes"]]
    rows += [[e.id, e.title, e.topic, e.kind, f"{e.points:g}", str(e.exercise.minutes)] for e in entries]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    summary.lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    path = course.root / "reports" / "catalogue.html"
    write_file(path, page("catalogue.html", samples=list(zip(entries, samples, strict=True))))
    summary.lines.append(f"{len(entries)} listed. A sample of each, with its solution, is in {path}")
    return summary


def _sample(course: Course, entry: Entry) -> dict[str, object]:
    exercise = entry.exercise
    if isinstance(exercise, FunctionExercise):
        code = f"\n\n```python\n{without_markers(entry.answer_cell)}\n```" if entry.answer_cell else ""
        return {"question": exercise.question, "solution": exercise.solution + code, "figures": []}
    drawn = draw_variants(exercise, "catalogue", 1) if is_drawn(exercise) else None
    (variant,) = build_sheet(exercise, "catalogue", drawn)["variants"]
    figures = figure_addresses(course.root, variant)
    return {"question": variant["question"], "solution": variant["solution"], "figures": figures}
