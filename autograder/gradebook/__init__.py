"""nbgrader's gradebook is the record of marks. Each change here is one transaction."""
