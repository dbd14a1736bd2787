# These slips look the same in C, C++ and Java.
plus after equals:
  rule: {kind: assignment_expression, has: {field: right, regex: '^\+\s'}, regex: '^[^=]+=\+'}
  message: '"=+" only stores a value, and the old one is lost. To add to a variable, write "+=".'
minus after equals:
  rule: {kind: assignment_expression, has: {field: right, regex: '^-\s'}, regex: '^[^=]+\s=-'}
  message: '"=-" stores a negative value. To subtract from a variable, write "-=".'
semicolon after a loop:
  rule:
    kind: for_statement
    regex: '\)[ \t]*;$'
    has: {field: body, regex: '^;$'}
    precedes: {regex: '^\{', stopBy: {not: {regex: '^/[/*]'}}}
  message: The ";" after this "for" ends the loop, so the block below it runs only once. Remove the ";".
semicolon after while:
  rule:
    kind: while_statement
    regex: '\)[ \t]*;$'
    has: {field: body, regex: '^;$'}
    precedes: {regex: '^\{', stopBy: {not: {regex: '^/[/*]'}}}
  message: The ";" after this "while" ends the loop, so the block below it is not repeated. Remove the ";".
increment that is lost:
  rule: {any: [{pattern: $X = $X++}, {pattern: $X = $X--}]}
  message: This stores the old value of $X again, so $X does not change. Leave out "$X =".
caret as a power:
  rule: {kind: binary_expression, all: [{has: {field: operator, regex: '^\^$'}}, {has: {field: right, regex: '^[23]\b'}}]}
  is_certain: false
  message: '"^" does not raise to a power here: it combines bits. Multiply, or use a function such as pow.'
fraction of whole numbers:
  rule:
    kind: binary_expression
    regex: '^(?:1 ?/ ?[2-9]\d*|1 ?/ ?10+|2 ?/ ?[35]|3 ?/ ?[245]|4 ?/ ?[35]|5 ?/ ?9|9 ?/ ?5)$'
    pattern: $TOP / $BOTTOM
  message: Dividing whole numbers drops the fraction, so $TOP / $BOTTOM is a whole number. Write $TOP.0 / $BOTTOM.
