"""Check your understanding: two questions that mix the lesson's ideas."""

from course_lib.answers import Choice, Count
from course_lib.exercises.authoring import Exercise, Mistake, Part
from course_lib.exercises.tree_structure.mistakes import always

review_size = Exercise(
    id="review_size",
    title="A tree that you cannot see",
    data={"leaves": 11},
    question="""
You are told only that a tree has 11 leaves. How many tests does it contain (`size_tests`)? What is the greatest depth
that it could have (`size_deepest`), and the least (`size_shallowest`)?
""",
    parts=[
        Part(
            "size_tests",
            Count(),
            lambda g: g.leaves - 1,
            "Start from a lone leaf. What does each new test do to the number of leaves?",
            [
                Mistake(
                    "test_per_leaf", "That is a test for each leaf, but a lone leaf needs none.", lambda g: g.leaves
                ),
                Mistake("counts_edges", "That counts the branches. A test has two.", lambda g: 2 * g.leaves - 2),
                Mistake("counts_all_nodes", "That counts the leaves as well.", lambda g: 2 * g.leaves - 1),
            ],
        ),
        Part(
            "size_deepest",
            Count(),
            lambda g: g.leaves - 1,
            "Put as many of the tests as you can on a single path.",
            [
                Mistake("counts_nodes", "That counts the nodes on the path. Count edges.", lambda g: g.leaves),
                always("balanced_tree", "That is for a tree spread as evenly as possible. It may be lopsided.", 4),
            ],
        ),
        Part(
            "size_shallowest",
            Count(),
            lambda g: (g.leaves - 1).bit_length(),
            "Work out the most leaves that depth 1, 2, 3 and so on can hold.",
            [
                always("rounds_down", "A tree of that depth has room for only 8 leaves.", 3),
                always("counts_nodes", "That counts the levels of nodes. Count edges.", 5),
                always("shortest_path", "One leaf can be that near the root, but depth is set by the farthest.", 1),
            ],
        ),
    ],
    hints=[
        "Sketch the trees with 2, 3 and 4 leaves, and look for the pattern.",
        "The deepest tree is a chain. The shallowest doubles its number of nodes at each level.",
    ],
    solution="""
Each test turns one leaf into two, so going from 1 leaf to 11 takes **10** tests. If they all lie on one path, that
path has **10** edges, and no path could have more. At the other extreme, depth 3 holds at most $2^3 = 8$ leaves, which
is too few, and the next level holds 16. So the least depth is **4**.
""",
)

TREES = Choice(["P", "Q", "R", "S"])

review_choice = Exercise(
    id="review_choice",
    title="Choosing a tree",
    question="""
Four trees were grown on the same 200 rows, then tried on 200 fresh ones.

| Tree | Leaves | Training errors | Errors on fresh rows |
|:-:|:-:|:-:|:-:|
| P | 19 | 14 | 41 |
| Q | 2 | 58 | 59 |
| R | 47 | 0 | 56 |
| S | 7 | 27 | 32 |

Which would you use (`choice_best`)? Which shows the clearest sign of high bias (`choice_biased`)?
""",
    parts=[
        Part(
            "choice_best",
            TREES,
            lambda g: "S",
            "Which column resembles the rows on which the tree will be used?",
            [
                always("least_training_error", "That tree is best on rows whose labels it was shown.", "R"),
                always("smallest_gap", "Its two counts agree, but only because both are poor.", "Q"),
                always("adds_columns", "That is what adding both columns favours. Only one of them is fair.", "P"),
            ],
        ),
        Part(
            "choice_biased",
            TREES,
            lambda g: "Q",
            "Which tree is too simple to fit even the rows that it has seen?",
            [
                always("variance_for_bias", "Perfect in training and poor afterwards is a sign of variance.", "R"),
                always("gap_for_bias", "A wide gap between the two counts points to variance.", "P"),
            ],
        ),
    ],
    hints=[
        "More leaves always help on the training rows, so that column cannot choose a tree.",
        "High bias shows in both columns. High variance shows as a gap between them.",
    ],
    solution="""
Use **S**, which makes the fewest errors on fresh rows. P and R do better in training and worse afterwards: their
extra leaves fit noise. **Q** is about equally poor on both sets, because two leaves cannot follow the pattern. That
is high bias.
""",
)

EXERCISES = [review_size, review_choice]
