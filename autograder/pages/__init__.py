"""The pages that grading produces: feedback for each student, and a report for the instructor."""
