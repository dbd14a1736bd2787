"""This package applies what a course adds to the cases: roster, deadline and adjustments."""
