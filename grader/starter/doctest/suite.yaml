# yaml-language-server: $schema=suite.schema.json
format: 1
name: Digits
reference: solution
cases:
  - tests: solution/digits.py    # one case for each docstring; students get only the docstrings
