"""The exercises of lesson 2: the within-node sum of squares."""

from course_lib.exercises.node_impurity import checks, fixed, functions, own_numbers

EXERCISES = [
    fixed.FIRST_Q,
    fixed.ZERO_Q,
    fixed.OTHER_CONSTANT,
    fixed.SHORTCUT,
    fixed.OTHER_SPLIT,
    fixed.THREE_LEAVES,
    fixed.AUDIT,
    fixed.PRINTED_TREE,
    fixed.IN_DOLLARS,
    fixed.FAIR_COMPARISON,
    checks.CHECK1,
    checks.CHECK2,
    checks.CHECK3,
    checks.CHECK4,
    checks.CHECK5,
    own_numbers.OWN_NODE,
    own_numbers.OWN_CONSTANT,
    own_numbers.OWN_SPLIT,
    own_numbers.OWN_LEAVES,
    own_numbers.OWN_PARENT,
    own_numbers.OWN_TOTALS,
    own_numbers.OWN_AUDIT,
    own_numbers.OWN_UNITS,
    functions.WRITE_NODE_IMPURITY,
    functions.WRITE_TOTAL_IMPURITY,
    functions.WRITE_Q_FROM_TOTALS,
]
