# yaml-language-server: $schema=suite.schema.json
format: 1
name: Two programs
reference: solution       # each program is looked up in this folder too
groups:
  hello: {program: hello}
  cash: {program: cash}   # cash.c, cash.py, Cash.java or a folder cash/
cases:
  - {name: greets, group: hello, stdin: Sam}
  - {name: one of each, group: cash, stdin: 41}
  - {name: nothing, group: cash, stdin: 0}
