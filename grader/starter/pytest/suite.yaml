# yaml-language-server: $schema=suite.schema.json
format: 1
name: A stack
reference: solution       # optional: `grader verify` runs the tests on it
cases:
  - {tests: tests, points: 2}    # for each test
  - {tests: tests, select: "test_many*", hidden: true}
