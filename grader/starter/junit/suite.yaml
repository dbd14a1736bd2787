# yaml-language-server: $schema=suite.schema.json
format: 1
name: A counter
reference: solution
cases:
  - tests: tests          # JUnit 4 or 5, as the imports say
