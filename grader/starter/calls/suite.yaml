# yaml-language-server: $schema=suite.schema.json
format: 1
name: Divisors
reference: solution       # gives the value of each call that states none
languages: [python, java, c, cpp, javascript]
cases:
  - {name: common factor, call: "gcd(12, 18)", returns: 6}
  - {name: zero, call: "gcd(7, 0)"}
  - {name: multiple, call: "lcm(4, 6)"}
