"""This package builds, runs and diagnoses submissions. Start reading at `pipeline.py`."""
