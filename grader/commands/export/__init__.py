"""Writing a suite out for somewhere else: a student's laptop, a pipeline or Gradescope."""
