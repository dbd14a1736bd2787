"""This package says why a case failed, in words and as a diff. It never changes a verdict."""
