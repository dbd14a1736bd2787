"""Starts, watches and reaps processes. It measures, and never judges."""
