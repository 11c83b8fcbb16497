"""What a question must say, so that it can be read away from the lesson."""

WHAT_A_TREE_IS = (
    "A `Leaf` has a `.prediction`. A `Split` has a `.feature`, a `.threshold` and two smaller trees: `.true` for "
    "values up to and including the threshold, and `.false` for the others."
)
WHAT_GREEDY_IS = "Greedy growth splits each node at the cut that leaves the lowest total Q in its two children."
WHAT_THE_LIMITS_ARE = (
    "The root is at depth 0, and no node may be deeper than `max_depth`. Every leaf must hold at least `min_leaf` "
    "rows (`minbucket` in R)."
)
