"""A call case evaluates one expression with the student's functions and checks its value."""
