"""The names for the parts of a tree, and for what it predicts."""

from course_lib.answers import Choice
from course_lib.exercises.authoring import Ask, exercise


@exercise("Question 1: where all the rows are", minutes=1)
def q01(ask: Ask) -> None:
    ask.question("""
A tree with many leaves was built from 500 training rows. One part of it holds all 500. Set `q01_part` to the most
exact name for that part.
""")
    also = {"root node": "root", "terminal node": "leaf", "leaf node": "leaf", "edge": "branch"}
    names = Choice(["leaf", "internal node", "root", "branch"], also)
    part = ask.answer("q01_part", names, "root", "Where is a row before any question has been asked of it?")
    too_general = "You chose a name that fits every node with a test. Choose the name that fits only this one."
    part.mistake("generic_name", "internal node", too_general)
    part.mistake(
        "upside_down", "leaf", "You chose the end of a path, which only some rows reach. Look at where the paths start."
    )
    part.mistake(
        "edge_as_node",
        "branch",
        "You chose a branch, which only some rows take. Look for the part that comes before any answer.",
    )
    ask.hints("Every test shares its rows between two children.", "Look for the one node that has no test above it.")
    ask.solution("""
It is the **root**. The root has no parent, so no test has yet turned any row away, and it makes the first split.

The root is an internal node too, since it asks a question. But "internal node" describes every node that asks one,
and all the others receive only a part of the data, so that name does not pick out the node we want.
""")


@exercise("Question 2: branches and leaves", minutes=1)
def q02(ask: Ask) -> None:
    ask.question("""
A drawing of a tree is made of nodes joined by edges. In this course's language, what is a branch (`q02_branch`),
and what is a leaf (`q02_leaf`)?
""")
    pieces = Choice(["node", "subtree", "edge"], {"terminal node": "node", "leaf node": "node"})
    branch = ask.answer("q02_branch", pieces, "edge", "Does a row stop at a branch, or travel along it?")
    branch.mistake(
        "swapped", "node", "You called a branch a node. A node asks or predicts, so look for what joins two nodes."
    )
    branch.mistake(
        "subtree_usage",
        "subtree",
        "You used the word as some books do. Here, take a branch to be one outcome of one test.",
    )

    leaf = ask.answer("q02_leaf", pieces, "node", "Does a row stop at a leaf, or travel along it?")
    leaf.mistake(
        "swapped", "edge", "You called a leaf an edge, but an edge leads on to something. Look at where a path ends."
    )
    leaf.mistake(
        "leaf_as_subtree",
        "subtree",
        "You chose a word for something that can hold many tests. Choose a more exact word.",
    )
    ask.hints(
        "In a drawing, the edges are the lines, and the nodes are what they join.",
        "Which of the two is marked True or False?",
    )
    ask.solution("""
A branch is an **edge**: it stands for one outcome of a test, True or False, and takes rows from a parent to a child.
A leaf is a **node**: one with no children, where the path ends and the prediction is made.
""")


@exercise("Question 3: what comes out", minutes=1)
def q03(ask: Ask) -> None:
    ask.question("""
One tree sorts emails into Spam, Work and Personal. Another estimates how many minutes a delivery will take.
What does a leaf of the first tree predict (`q03_email`)? And a leaf of the second (`q03_delivery`)?
""")
    also = dict.fromkeys(["label", "class", "category"], "class label")
    also |= dict.fromkeys(["amount", "numeric value", "numerical value", "real number", "mean"], "number")
    outputs = Choice(["number", "test", "class label"], also)
    step = "Is the response an amount, or one of a few kinds?"
    email = ask.answer("q03_email", outputs, "class label", step)
    email.mistake(
        "regression_confusion",
        "number",
        "You chose the output of a regression leaf. Ask whether this response is an amount.",
    )
    delivery = ask.answer("q03_delivery", outputs, "number", step)
    delivery.mistake(
        "classification_confusion",
        "class label",
        "You chose the output of a classification leaf. Ask whether this response is one of a few kinds.",
    )
    for answer in (email, delivery):
        answer.mistake(
            "internal_confusion",
            "test",
            "You chose a test, but a leaf asks no more questions. Ask what answer it gives.",
        )
    ask.hints(
        "A leaf predicts the same kind of thing as the response.",
        "Decide first which tree does classification and which does regression.",
    )
    ask.solution("""
Spam, Work and Personal are kinds, so the first tree does classification and each leaf predicts a **class label**.
Minutes are an amount, so the second does regression and each leaf predicts a **number**. Both trees ask the same
sort of question on the way down. Only their leaves differ.
""")
