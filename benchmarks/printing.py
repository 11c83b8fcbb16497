"""Thirty versions of a 20-question paper, beside stock nbgrader on five notebooks."""

from benchmarks.setting import released_course, stock_seconds, timed


def main() -> None:
    stock = stock_seconds("02-node-impurity", 5)
    with released_course() as course:
        timed(course.root, "treecourse compose final --from 0[1-8]* --count 20 --exam")
        release = timed(course.root, "treecourse release final").seconds
        printing = timed(course.root, "treecourse print final --versions 30").seconds
    print(f"Release {release:.1f} s. Print {printing:.1f} s, which is {printing / stock:.2f} of stock's {stock:.1f} s.")


if __name__ == "__main__":
    main()
