"""The bank of exercises, and what the engine needs to be told about this course. For instructors only."""

FIRST_LESSON = "00-getting-started"
CORE_LESSONS = ("01-tree-structure", "02-node-impurity")
PRACTICE = "practice"  # the assignment that holds the practice bank
# The lessons whose questions go into it, unless a course lists its own in c.TreeCourse.practice.
PRACTISED = (
    FIRST_LESSON,
    *CORE_LESSONS,
    "03-choosing-splits",
    "04-growing-trees",
    "05-pruning",
    "06-forests",
    "07-boosting",
    "08-insurance-capstone",
    "10-claim-frequency",
    "11-modern-boosting",
    "12-explaining-models",
)
SUBJECT_WORDS = ("tree", "trees")  # which students put in the names of their files
WRITTEN_QUESTION_STARTS = "**Explain"
EXAMPLE_CELLS = ("example-", "try-")  # by their ids. Grading runs one only if another cell rests on it
SECTIONS_OF_EXERCISES = "Check your understanding|Your own numbers|Write the function"  # which teach nothing new

# Nothing else in course_lib goes into a handout.
FOR_STUDENTS = (
    "__init__.py",
    "additions.py",
    "display.py",
    "lesson.py",
    "plain.py",
    "practice.py",
    "problems.py",
    "python_version.py",
    "toolkit.py",
    "tree.py",
    "answers/*.py",
    "checking/*.py",
    "explorers/*.py",
    "figures/*.py",
    "data/*.py",
    "data/*.md",
    "data/penguins.csv",
    "data/rand.csv.gz",
)
