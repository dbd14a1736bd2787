# yaml-language-server: $schema=suite.schema.json
format: 1
name: A sorted list
reference: solution
languages: [c]
groups:
  output: {}
  memory: {memcheck: true, needs: [output]}
  style: {needs: [output]}
cases:
  - {name: mixed, group: output, stdin: 3 1 2}
  - {name: repeated, group: output, stdin: 5 -5 5}
  - {name: no leaks, group: memory, stdin: 4 2 9 7, points: 2}
  - {name: no qsort, group: style, source: {require: [{call: free}], forbid: [{call: qsort}]}}
  - {name: no warnings, group: style, command: "gcc -Wall -Werror -c {sources}"}
