"""Grading and feedback beside stock nbgrader, on the same notebooks, as a Markdown table."""

import shutil

import click

from autograder.basics.files import write_file
from benchmarks.setting import class_work, released_course, timed

LESSONS = [
    "01-tree-structure", "02-node-impurity", "03-choosing-splits", "04-growing-trees", "05-pruning", "06-forests",
    "07-boosting", "08-insurance-capstone", "09-mock-exam", "10-claim-frequency", "11-modern-boosting",
    "12-explaining-models",
]  # fmt: skip


@click.command()
@click.argument("lessons", nargs=-1)
@click.option("--students", default=300, show_default=True)
@click.option("--stock", default=6, show_default=True, help="How many of them stock nbgrader grades.")
def main(lessons: tuple[str, ...], students: int, stock: int) -> None:
    """Stock is serial, so its time for the class is its start-up plus its measured time for each submission."""
    print("| Lesson | Stock, each | `grade` | Ratio | Stock feedback, each | `feedback` | Ratio | One: stock, ours |")
    print("|:--|--:|--:|--:|--:|--:|--:|--:|")
    for lesson in lessons or LESSONS:
        with released_course(lesson) as course:
            plain = shutil.copytree(course.root, course.root.with_name("stock"))
            (plain / "nbgrader_config.py").write_text("", encoding="utf-8")
            library = {"PYTHONPATH": str(plain / "release" / lesson)}
            for number, (student, data) in enumerate(class_work(course, lesson, students)):
                for root in [course.root, plain] if number < stock else [course.root]:
                    write_file(root / "submitted" / student / lesson / f"{lesson}.ipynb", data)
                if number == 0:
                    stock_one = timed(plain, f"nbgrader autograde {lesson}", False, **library).seconds
                    our_one = timed(course.root, f"treecourse grade {lesson}").seconds

            columns = []
            for theirs, ours in (("autograde", "grade --jobs 2 --force"), ("generate_feedback", "feedback")):
                whole = timed(plain, f"nbgrader {theirs} {lesson} --force", False, **library).seconds
                start_up = timed(plain, f"nbgrader {theirs} {lesson}").seconds  # finds nothing to do
                each = (whole - start_up) / stock
                seconds = timed(course.root, f"treecourse {ours} {lesson}").seconds
                columns += [f"{each:.2f} s", f"{seconds:.1f} s", f"{(start_up + students * each) / seconds:.0f}×"]
            print(f"| {lesson} | {' | '.join(columns)} | {stock_one:.1f} s, {our_one:.1f} s |", flush=True)


if __name__ == "__main__":
    main()
