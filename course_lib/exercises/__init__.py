"""For instructors: the exercises, a module or package for each lesson. Never handed to students."""

# The lessons whose questions go into the practice bank, unless a course lists its own in c.TreeCourse.practice.
PRACTISED = (
    "00-getting-started", "01-tree-structure", "02-node-impurity", "03-choosing-splits", "04-growing-trees",
    "05-pruning", "06-forests", "07-boosting", "08-insurance-capstone",
)  # fmt: skip
