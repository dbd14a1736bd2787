"""What a course adds to the cases: its roster, its deadline and the staff's adjustments."""
