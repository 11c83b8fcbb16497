"""To and from Canvas, Moodle, Blackboard, Brightspace and Gradescope."""
