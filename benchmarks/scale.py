"""An instructor's commands on a class and on one ten times larger, as a Markdown table."""

import click

from benchmarks.setting import Timing, released_course, stock_seconds, timed, write_canvas_download

LESSON = "02-node-impurity"
COMMANDS = {
    "collect": "collect {} download.zip --roster sheet.csv",
    "grade": "grade {} --jobs 2",
    "grade, nothing new": "grade {} --jobs 2",
    "feedback": "feedback {}",
    "report, with the copying check": "report {}",
    "export": "export {} --sheet sheet.csv --output marks.csv --unmarked-as-zero",
    "show": "show 1007 {}",
    "adjust --waive": "adjust {} check1 --waive --reason misprint",
    "export --term": "export --term --output term.csv",
    "report --term": "report --term",
}


def week(students: int) -> dict[str, Timing]:
    with released_course(LESSON) as course:
        write_canvas_download(course, LESSON, students)
        timings = {
            name: timed(course.root, "treecourse " + command.format(LESSON), watch_memory=True)
            for name, command in COMMANDS.items()
        }
        gradebook = (course.root / "gradebook.db").stat().st_size
        disk = sum(path.stat().st_size for path in course.root.rglob("*") if path.is_file())
        print(f"{students} students: gradebook {gradebook >> 20} MB, course folder {disk >> 20} MB")
    return timings


@click.command()
@click.option("--students", default=300, show_default=True, help="The smaller class.")
def main(students: int) -> None:
    print(f"Stock nbgrader grades two submissions in {stock_seconds(LESSON, 2):.1f} s")
    small, large = week(students), week(10 * students)
    print(f"\n| Command | {students} | {10 * students} | Ratio | Peak memory |\n|:--|--:|--:|--:|--:|")
    for name in COMMANDS:
        a, b = small[name], large[name]
        memory = f"{a.megabytes:.0f}, {b.megabytes:.0f} MB"
        print(f"| {name} | {a.seconds:.1f} s | {b.seconds:.1f} s | {b.seconds / a.seconds:.1f} | {memory} |")


if __name__ == "__main__":
    main()
