"""This package has one folder for each kind of case. `base.py` describes what a kind must do."""
