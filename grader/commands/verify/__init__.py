"""Testing a suite itself."""
