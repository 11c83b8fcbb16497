"""From one student's files to marks: plan the run, judge what comes back, and write it up."""
