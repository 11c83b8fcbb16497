"""Questions 1 to 3: naming the parts."""

from course_lib.answers import Choice
from course_lib.exercises.authoring import Exercise, Part
from course_lib.exercises.tree_structure.mistakes import always

q01 = Exercise(
    id="q01",
    title="Question 1: where all the rows are",
    question="""
A tree with many leaves was built from 500 training rows. One part of it holds all 500. Set `q01_part` to the most
exact name for that part.
""",
    parts=[
        Part(
            "q01_part",
            Choice(["leaf", "internal node", "root", "branch"], {"root node": "root", "terminal node": "leaf"}),
            lambda g: "root",
            "Where is a row before any question has been asked of it?",
            [
                always(
                    "generic_name",
                    "That name fits any node that asks a question, and most of those see only some of the rows.",
                    "internal node",
                ),
                always("upside_down", "A leaf is where a path ends. It holds only the rows that got there.", "leaf"),
                always("edge_as_node", "A branch carries only the rows that gave one answer to a test.", "branch"),
            ],
        )
    ],
    hints=["Every test shares its rows between two children.", "Look for the one node that has no test above it."],
    solution="""
It is the **root**. The root has no parent, so no test has yet turned any row away, and it makes the first split.

The root is an internal node too, since it asks a question. But "internal node" describes every node that asks one,
and all the others receive only a part of the data, so that name does not pick out the node we want.
""",
)

PIECES = Choice(["node", "subtree", "edge"], {"terminal node": "node"})

q02 = Exercise(
    id="q02",
    title="Question 2: branches and leaves",
    question="""
A drawing of a tree is made of nodes joined by edges. In this course's language, what is a branch (`q02_branch`),
and what is a leaf (`q02_leaf`)?
""",
    parts=[
        Part(
            "q02_branch",
            PIECES,
            lambda g: "edge",
            "Does a row stop at a branch, or travel along it?",
            [
                always("swapped", "A node asks or predicts. A branch does neither.", "node"),
                always(
                    "subtree_usage",
                    "Some books use the word that way. Here a branch is just one outcome of one test.",
                    "subtree",
                ),
            ],
        ),
        Part(
            "q02_leaf",
            PIECES,
            lambda g: "node",
            "Does a row stop at a leaf, or travel along it?",
            [
                always("swapped", "An edge leads on to somewhere else. Nothing comes after a leaf.", "edge"),
                always("leaf_as_subtree", "A subtree can hold many tests. There is a more exact word.", "subtree"),
            ],
        ),
    ],
    hints=[
        "In a drawing, the edges are the lines, and the nodes are what they join.",
        "Which of the two is marked True or False?",
    ],
    solution="""
A branch is an **edge**: it stands for one outcome of a test, True or False, and takes rows from a parent to a child.
A leaf is a **node**: one with no children, where the path ends and the prediction is made.
""",
)

OUTPUTS = Choice(
    ["number", "test", "class label"],
    {"label": "class label", "class": "class label", "category": "class label"},
)
ASKS_AGAIN = always("internal_confusion", "Tests belong to internal nodes. A leaf has no more questions.", "test")

q03 = Exercise(
    id="q03",
    title="Question 3: what comes out",
    question="""
One tree sorts emails into Spam, Work and Personal. Another estimates how many minutes a delivery will take.
What does a leaf of the first tree predict (`q03_email`)? And a leaf of the second (`q03_delivery`)?
""",
    parts=[
        Part(
            "q03_email",
            OUTPUTS,
            lambda g: "class label",
            "Is the response an amount, or one of a few kinds?",
            [always("regression_confusion", "That is what a regression leaf predicts.", "number"), ASKS_AGAIN],
        ),
        Part(
            "q03_delivery",
            OUTPUTS,
            lambda g: "number",
            "Is the response an amount, or one of a few kinds?",
            [
                always("classification_confusion", "That is what a classification leaf predicts.", "class label"),
                ASKS_AGAIN,
            ],
        ),
    ],
    hints=[
        "A leaf predicts the same kind of thing as the response.",
        "Decide first which tree does classification and which does regression.",
    ],
    solution="""
Spam, Work and Personal are kinds, so the first tree does classification and each leaf predicts a **class label**.
Minutes are an amount, so the second does regression and each leaf predicts a **number**. Both trees ask the same
sort of question on the way down. Only their leaves differ.
""",
)

EXERCISES = [q01, q02, q03]
