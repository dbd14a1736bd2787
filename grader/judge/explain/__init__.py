"""Saying why a case failed, in words and as a diff. Nothing here changes a verdict."""
