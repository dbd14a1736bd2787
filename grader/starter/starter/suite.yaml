# yaml-language-server: $schema=suite.schema.json
format: 1
name: Vowels
reference: solution
starter: starter                  # students get these, and may change them
support: [given/main.c, given/Makefile]    # these always replace a student's
cases:
  - {name: small, args: [banana]}
  - {name: capital, args: [OHIO]}
