"""This package exports a suite for a student's computer, a CI pipeline or Gradescope."""
