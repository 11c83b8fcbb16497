"""Lesson 8: the insurance capstone."""

from course_lib.exercises.insurance_capstone import analysis, fixed, functions, own_numbers

EXERCISES = [
    fixed.skew, fixed.plans, fixed.way_back, fixed.leaks, fixed.choose_model, fixed.relativities, fixed.nurse,
    fixed.leaf_auc, fixed.doubled,
    own_numbers.own_smearing, own_numbers.own_r_squared, own_numbers.own_folds, own_numbers.own_roc,
    own_numbers.own_auc, own_numbers.own_lift,
    functions.write_folds, functions.write_auc, functions.write_lift,
    analysis.severity_model, analysis.high_cost_model, analysis.premium_model,
]  # fmt: skip
