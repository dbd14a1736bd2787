"""A dialogue case types each line only after the program has printed the expected prompt."""
