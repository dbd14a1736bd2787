parser: c
loops:
  a for loop: {kind: for_statement}
  a while loop: {kind: while_statement}
  # "do { } while (0)" is the usual way to write a macro, and never repeats.
  a do-while loop: {kind: do_statement, where: {not: {has: {field: condition, regex: '^\(\s*(0|false)\s*\)$'}}}}
  # A loop with a syntax error has only its keyword.
  a loop: {kind: ERROR, where: {has: {regex: ^(for|while)$, pattern: $$WORD}}, name: $WORD}
functions:
  - {kind: function_definition, name: declarator, items: declarator parameters|declarator declarator parameters|declarator 0 parameters}
classes:
  - {kind: [struct_specifier, union_specifier], where: {has: {kind: field_declaration_list}}, name: name}
  - {kind: type_definition, name: declarator}
calls:
  - {kind: call_expression, name: function, items: arguments}
mentions:
  - {kind: argument_list, name: "*"}
imports:
  - {kind: preproc_include, object: path}
variables:
  - {kind: [declaration, field_declaration], name: declarator, type: type, value: value}
  # A prototype's parameters are not variables.
  - kind: parameter_declaration
    where: {not: {inside: {inside: {inside: {stopBy: {not: {kind: pointer_declarator}}, any: [{kind: declaration}, {kind: field_declaration}]}}}}}
    name: declarator
    type: type
constants:
  - {kind: declaration, where: {has: {kind: type_qualifier, regex: ^const}, not: {has: {kind: pointer_declarator, stopBy: end}}}, name: declarator}
changes:
  - {kind: assignment_expression, name: left}
  - {kind: update_expression, name: argument}
  # A function that is given a variable's address usually writes there.
  - {kind: pointer_expression, where: {regex: ^&, inside: {kind: argument_list}}, name: argument}
  - {kind: call_expression, where: {has: {field: function, regex: \b(mem(set|cpy|move)|strn?(cpy|cat)|sn?printf|f?gets|qsort)$}}, name: arguments 0}
  - {kind: call_expression, where: {has: {field: function, regex: ^scanf$}}, name: arguments *}
macros:
  - {kind: [preproc_def, preproc_function_def], name: name, items: parameters, value: value}
disabled:
  - {kind: preproc_if, where: {has: {field: condition, regex: ^0$}}, value: alternative}
scopes: [function_definition, compound_statement, for_statement]
members: [field_expression]
wrappers:
  parenthesized_expression: "0"
  parenthesized_declarator: "0"
  pointer_expression: argument
  cast_expression: value
  init_declarator: declarator
  pointer_declarator: declarator
  array_declarator: declarator
  function_declarator: declarator
  struct_specifier: name
elements: {subscript_expression: argument}
ignored: [comment]
literals: [string_literal]
open_scopes: true
pattern_contexts: ["void f() { %s; }", "void f() { %s }"]
conditions:
  - {kind: [if_statement, while_statement, do_statement], value: condition value|condition 0}
  - {kind: for_statement, value: condition}
values:
  - kind: init_declarator
    where:
      inside: {kind: declaration, not: {regex: ^(static|const|constexpr)\b}, inside: {stopBy: end, kind: compound_statement}}
      has: {field: value, not: {regex: '^[{"]'}}
      not: {has: {kind: argument_list}}
    value: value
  - {kind: assignment_expression, where: {inside: {kind: for_statement}}, value: right}
statements:
  - {kind: [expression_statement, return_statement, break_statement, continue_statement], where: {inside: {stopBy: end, kind: compound_statement}}, value: .}
operations: [binary_expression, assignment_expression, update_expression, unary_expression]
numbers: [number_literal]
