extends: c
getline after a number:
  rule:
    kind: expression_statement
    regex: '^(?:std::)?getline\s*\(\s*(?:std::)?cin\s*,'
    follows:
      regex: '^(?:std::)?cin\s*>>'
      not: {regex: '\bws\b'}
      stopBy: {not: {regex: '^(?://|/\*|(?:std::)?cout\b|(?:std::)?string \w+;)'}}
  is_certain: false
  message: '">>" leaves the end of its line unread, so this getline gets an empty text. Call cin.ignore() between them.'
comma after cin:
  rule: {kind: comma_expression, regex: '^(?:std::)?cin\s*>>', inside: {kind: expression_statement}, has: {field: right, kind: identifier}}
  message: Only the variable before the comma is read. Put ">>" before each one, as in cin >> a >> b.
