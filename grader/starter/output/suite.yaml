# yaml-language-server: $schema=suite.schema.json
format: 1
name: Absolute value
reference: solution.py    # gives the output of each case that states none
compare: numbers          # passes over prompts; "lines" compares all of the text

mistakes:                 # whoever fails as one of these does gets its hint
  - program: samples/no_sign.py
    hint: What does your program do when the number is below zero?

cases:
  - {name: positive, stdin: 7, stdout: 7}
  - {name: negative, stdin: -5, stdout: 5, points: 2}
  - {name: zero, stdin: 0}
  - {name: minus one, stdin: -1}
  - {name: large, stdin: -1000000, hidden: true}
