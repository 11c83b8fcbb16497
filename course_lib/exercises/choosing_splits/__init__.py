from course_lib.exercises.choosing_splits import fixed, functions, own_classes, own_numbers

EXERCISES = [
    *fixed.EXERCISES,
    own_numbers.own_thresholds,
    own_numbers.own_cut,
    own_classes.own_node,
    own_classes.own_gain,
    own_classes.own_features,
    own_numbers.own_categories,
    own_numbers.own_running,
    *functions.EXERCISES,
]
