from course_lib.exercises.growing_trees import fixed, functions, own_numbers, own_predictions, write_grow

EXERCISES = [
    fixed.TRACE,
    fixed.TWO_LEVELS,
    fixed.GREEDY_DEPTH,
    fixed.SPLIT_OR_STOP,
    fixed.MOST_LEAVES,
    fixed.IMPATIENT,
    fixed.WHICH_CHANGE,
    fixed.LOG_RESPONSE,
    fixed.RARE_CLASS,
    own_numbers.GROW,
    own_numbers.MIN_LEAF,
    own_predictions.PROBABILITY,
    own_predictions.CUT_OFF,
    own_numbers.BEYOND,
    own_numbers.MISSING,
    own_predictions.CONFUSION,
    functions.PREDICT,
    functions.LEAF_SIZES,
    write_grow.GROW,
    functions.CONFUSION,
]
