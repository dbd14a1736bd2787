# yaml-language-server: $schema=suite.schema.json
format: 1
name: Count the eights
reference: solution
languages: [python]
groups:
  results: {}
  method: {needs: [results]}      # a function that does nothing has no loop either
cases:
  - {name: no eights, group: results, call: count_eights(123)}
  - {name: three eights, group: results, call: count_eights(8818)}
  - {name: zero, group: results, call: count_eights(0)}
  - name: uses recursion
    group: method
    source: {in: count_eights, require: [recursion], forbid: [loops]}
    hint: n % 10 is the last digit, and n // 10 has all the others.
  - name: no shortcuts
    group: method
    source: {in: count_eights, forbid: [globals, {call: str}]}
