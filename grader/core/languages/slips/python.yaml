main is never called:
  rule:
    kind: function_definition
    has: {field: name, regex: ^main$, pattern: $NAME}
    inside:
      kind: module
      not: {has: {stopBy: end, kind: call, has: {stopBy: end, kind: identifier, regex: ^main$}}}
  replaces: '^(?:no_output|missing_text|unread_input|missing_file)'
  needs_finding: true
  message: main is defined here, but it is never called. Add the line main() at the end of the file, with no indentation.
constant after or:
  rule: {kind: boolean_operator, pattern: $LEFT or $RIGHT}
  constraints:
    LEFT:
      any:
        - {kind: comparison_operator, regex: '[=!]=|\bin\b'}
        - {kind: boolean_operator, has: {kind: comparison_operator, regex: '[=!]='}}
    RIGHT: {any: [{kind: string, regex: '^...'}, {kind: integer, not: {regex: ^0$}}]}
  unless_code: '\band\b'
  message: On its own, $RIGHT is always true, and so is this whole condition. Repeat the comparison on each side of "or".
method that is not called:
  rule:
    kind: attribute
    all:
      - has:
          field: attribute
          pattern: $METHOD
          regex: '^(?:lower|upper|strip|split|title|capitalize|isdigit|isalpha|isalnum|isupper|islower|isspace|isnumeric|sort|readlines?)$'
      - not: {inside: {kind: call, field: function}}
      - not: {inside: {any: [{kind: argument_list}, {kind: keyword_argument}, {kind: pair}]}}
      - not: {has: {field: object, regex: '^(?:str|self|list|sys\.stdin(?:\.buffer)?|stdin|args)$'}}
      # The program has no field of that name.
      - not: {inside: {stopBy: end, kind: module, has: {stopBy: end, kind: assignment, has: {field: left, kind: attribute, has: {field: attribute, pattern: $METHOD}}}}}
  message: Without (), .$METHOD is not called, and stands for the method itself. Write .$METHOD().
input that is not called:
  rule: {kind: assignment, has: {field: right, regex: ^input$}}
  is_certain: false
  message: Without (), input is not called, so nothing is read. Write input().
plus after equals:
  rule: {kind: assignment, has: {field: right, regex: '^\+'}, regex: '^[^=]+=\+'}
  message: '"=+" only stores a value, and the old one is lost. To add to a variable, write "+=".'
minus after equals:
  rule: {kind: assignment, has: {field: right, regex: '^-\s'}, regex: '^[^=]+\s=-'}
  message: '"=-" stores a negative value. To subtract from a variable, write "-=".'
result of sort:
  rule:
    kind: call
    all:
      - has:
          field: function
          kind: attribute
          has: {field: attribute, pattern: $METHOD, regex: '^(?:sort|reverse|append|extend|shuffle)$'}
          not: {has: {field: object, regex: '^(?:np|numpy|torch|pd|df\w*|self|super\(\))$'}}
      - inside: {any: [{kind: assignment}, {kind: return_statement}, {kind: argument_list}, {kind: for_statement}, {kind: comparison_operator}, {kind: subscript}]}
      # The program has no method of that name.
      - not: {inside: {stopBy: end, kind: module, has: {stopBy: end, kind: class_definition, has: {has: {has: {field: name, pattern: $METHOD}}}}}}
  replaces: '^no_return|^crash: .*NoneType'
  message: $METHOD() changes the list in place, and returns None. Call it on a line of its own, and then use the list.
loop that returns at once:
  rule:
    kind: for_statement
    has:
      field: body
      any:
        - has: {kind: return_statement, pattern: $$HERE}
        - has:
            kind: if_statement
            all:
              - has: {field: consequence, has: {kind: return_statement}}
              - has: {kind: else_clause, has: {has: {kind: return_statement, pattern: $$HERE}}}
              - not: {has: {kind: elif_clause, not: {has: {has: {kind: return_statement}}}}}
      not: {has: {stopBy: end, kind: continue_statement}}
  message: >-
    The loop always returns in its first round, so it never gets to the second item.
    This "return" may belong after the loop.
string left unchanged:
  rule:
    kind: call
    inside: {kind: expression_statement}
    has:
      field: function
      all: [{has: {field: object, kind: identifier, pattern: $TEXT}}, {has: {field: attribute, pattern: $METHOD, regex: '^(?:lower|upper|strip|rstrip|lstrip|capitalize)$'}}]
  message: $METHOD() returns a new string, and does not change $TEXT. Store its result, as in $TEXT = $TEXT.$METHOD().
comparison as a statement:
  rule: {kind: comparison_operator, regex: '^[\w.\[\]]+\s*==', inside: {kind: expression_statement, inside: {kind: block}}}
  message: '"==" only compares, and the result is thrown away. To store a value, use a single "=".'
list changed in its own loop:
  rule:
    kind: call
    any: [{pattern: $ITEMS.remove($_)}, {pattern: $ITEMS.pop($$$)}]
    inside:
      kind: expression_statement
      not: {precedes: {stopBy: end, any: [{kind: break_statement}, {kind: return_statement}]}}
      inside: {stopBy: end, kind: for_statement, has: {field: right, pattern: $ITEMS}}
  is_certain: false
  message: Removing from $ITEMS while a loop goes through it makes the loop skip items. Loop over a copy, or build a new list.
input compared with a number:
  rule:
    kind: comparison_operator
    all:
      - any: [{pattern: $NAME == $NUMBER}, {pattern: $NAME != $NUMBER}]
      - inside: {stopBy: end, follows: {stopBy: end, has: {pattern: $NAME = input($$$)}}}
      - not: {inside: {stopBy: end, kind: module, has: {stopBy: end, kind: assignment, all: [{has: {field: left, pattern: $NAME}}, {not: {has: {field: right, pattern: input($$$)}}}]}}}
  constraints: {NUMBER: {kind: integer}}
  message: input() gives text, and text never equals a number. Convert $NAME with int(), or compare it with "$NUMBER".
caret as a power:
  rule: {kind: binary_operator, all: [{has: {field: operator, regex: '^\^$'}}, {has: {field: right, regex: '^[23]\b'}}]}
  is_certain: false
  message: 'In Python, "^" does not raise to a power: it combines bits. Write "**".'
