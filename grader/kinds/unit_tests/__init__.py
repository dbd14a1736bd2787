"""A unit test case is one test of the instructor's, run by pytest, doctest or JUnit."""
