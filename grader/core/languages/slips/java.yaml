extends: braces
strings compared by identity:
  rule:
    kind: binary_expression
    all:
      - has: {field: operator, regex: '^[=!]=$'}
      - not: {has: {kind: null_literal}}
      - any:
          - has: {kind: string_literal}
          - has:
              kind: method_invocation
              has: {field: name, regex: '^(?:nextLine|substring|trim|strip|toString)$'}
          - has:
              kind: identifier
              pattern: $NAME
              inside:
                stopBy: end
                any: [{kind: block}, {kind: method_declaration}]
                has:
                  any:
                    - kind: local_variable_declaration
                      all: [{has: {field: type, regex: ^String$}}, {has: {kind: variable_declarator, has: {field: name, pattern: $NAME}, not: {has: {kind: dimensions}}}}]
                    - kind: formal_parameters
                      has: {all: [{has: {field: type, regex: ^String$}}, {has: {field: name, pattern: $NAME}}]}
  message: In Java, "==" and "!=" do not compare the letters of two strings. Use a.equals(b).
second Scanner:
  rule:
    kind: object_creation_expression
    regex: &scanner '^new\s+(?:java\.util\.)?Scanner\s*\(\s*System\.in\s*\)$'
    any:
      - inside: {stopBy: end, any: [{kind: for_statement}, {kind: while_statement}, {kind: do_statement}]}
      - inside: {stopBy: end, follows: {stopBy: end, has: {stopBy: end, kind: object_creation_expression, regex: *scanner}}}
  is_certain: false
  replaces: ^end_of_input
  message: &one-scanner >-
    This makes another Scanner on System.in, but the first one has already taken the input.
    Make one Scanner, and use it for every read.
Scanner in a method that is called again:
  rule:
    kind: object_creation_expression
    regex: *scanner
    inside:
      stopBy: end
      kind: method_declaration
      has: {field: name, pattern: $METHOD}
      inside:
        has:
          stopBy: end
          kind: method_invocation
          has: {field: name, pattern: $METHOD}
          any:
            - inside: {stopBy: end, any: [{kind: for_statement}, {kind: while_statement}, {kind: do_statement}]}
            - follows: &earlier-call {stopBy: end, any: [{pattern: $METHOD($$$)}, {has: {stopBy: end, pattern: $METHOD($$$)}}]}
            - inside: {stopBy: end, follows: *earlier-call}
  is_certain: false
  replaces: ^end_of_input
  message: *one-scanner
console:
  rule: {pattern: System.console()}
  replaces: '^crash: .*NullPointer'
  needs_finding: true
  message: There is no console here, so System.console() gives null. Read from System.in, with a Scanner.
nextLine after nextInt:
  rule:
    any: [{kind: local_variable_declaration}, {kind: expression_statement}]
    regex: '=.*\.nextLine\(\)'
    follows:
      regex: '\.next(?:Int|Double|Long|Float|Boolean)?\(\)[^;]*;$'
      any: [{kind: local_variable_declaration}, {kind: expression_statement}]
      stopBy: {regex: 'nextLine|\.skip\('}
  is_certain: false
  message: >-
    nextInt() and next() leave the end of their line unread, so this nextLine() gets an empty text.
    Call nextLine() once more before it.
empty if:
  rule: {kind: if_statement, has: {field: consequence, regex: '^;$'}, not: {has: {field: alternative, regex: .}}, regex: '\)[ \t]*;$'}
  message: The ";" right after the condition ends this "if", so what follows always runs. Remove the ";".
assignment as a condition:
  rule:
    kind: assignment_expression
    has: {field: right, regex: '^(?:true|false)$'}
    inside: {kind: parenthesized_expression, inside: {any: [{kind: if_statement}, {kind: while_statement}, {kind: do_statement}]}}
  message: A single "=" stores a value, and compares nothing. To compare, write "==".
string left unchanged:
  rule:
    kind: method_invocation
    inside: {kind: expression_statement, not: {inside: {kind: switch_rule}}}
    all: [{has: {field: object, pattern: $TEXT}}, {has: {field: name, pattern: $METHOD, regex: '^(?:toLowerCase|toUpperCase|trim|strip|substring|concat)$'}}]
  message: $METHOD() returns a new string, and does not change $TEXT. Store its result, as in $TEXT = $TEXT.$METHOD(…).
field hidden by a parameter:
  rule: {kind: assignment_expression, pattern: $NAME = $NAME}
  constraints: {NAME: {kind: identifier}}
  message: This stores $NAME in itself. To set the object's field, write this.$NAME = $NAME.
missing break:
  rule:
    kind: switch_block_statement_group
    has: {kind: expression_statement, pattern: $HERE, nthChild: {position: 1, reverse: true, ofRule: {not: {regex: '^/[/*]'}}}}
    not: {regex: 'System\.exit'}
    precedes: {kind: switch_block_statement_group, stopBy: end}
  is_certain: false
  message: There is no "break" after this, so the program goes on into the next "case" as well.
