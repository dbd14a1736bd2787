# yaml-language-server: $schema=suite.schema.json
format: 1
name: Temperatures
reference: solution
compare: {tolerance: 0.001}
cases:
  - {name: boiling, call: "to_celsius(212)", returns: 100}
  - {name: warmest, call: warmest}    # a variable that a cell sets
