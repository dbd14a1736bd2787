"""A stdio case gives the program all its input at once, and compares what it prints."""
