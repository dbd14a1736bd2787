"""These files are copied into the student's process, and report each test to the grader.

They import nothing from the grader, and run under Python 3.8 or Java 11 and later.
"""
