"""A `manual` case is marked by a person, in `grader review` or in a table."""
