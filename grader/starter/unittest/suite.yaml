# yaml-language-server: $schema=suite.schema.json
format: 1
name: A stack
reference: solution
cases:
  - tests: tests          # @weight, @visibility and @number work as on Gradescope
