parser: java
loops:
  a for loop: {kind: [for_statement, enhanced_for_statement]}
  a while loop: {kind: while_statement}
  a do-while loop: {kind: do_statement}
  # A loop with a syntax error has only its keyword.
  a loop: {kind: ERROR, where: {has: {regex: ^(for|while)$, pattern: $$WORD}}, name: $WORD}
functions:
  - {kind: [method_declaration, constructor_declaration], where: {has: {field: body, regex: .}}, name: name, items: parameters}
  - {kind: variable_declarator, where: {has: {field: value, kind: lambda_expression}}, name: name}
classes:
  - {kind: [class_declaration, interface_declaration, enum_declaration, record_declaration], name: name}
  - {kind: class_body, where: {inside: {kind: object_creation_expression}}}
calls:
  - {kind: method_invocation, name: name, object: object, items: arguments}
  - {kind: object_creation_expression, name: type, items: arguments}
mentions:
  - {kind: method_reference, name: .}
imports:
  - {kind: import_declaration, where: {not: {has: {kind: asterisk}}}, name: "0", value: "0"}
  - {kind: import_declaration, where: {has: {kind: asterisk}}, object: "0"}
  # A class's full name needs no import.
  - {kind: [field_access, scoped_type_identifier], where: {regex: '^javax?(\.[a-z]\w*)+\.[A-Z]\w*$'}, name: ., value: .}
variables:
  - {kind: [local_variable_declaration, field_declaration], name: declarator, type: type, value: value}
  - {kind: [formal_parameter, enhanced_for_statement, resource], name: name, type: type}
  - {kind: [spread_parameter, catch_formal_parameter], name: "-1"}
  - {kind: lambda_expression, name: parameters}
  - {kind: instanceof_expression, name: name, type: right}
statics:
  - {kind: field_declaration, where: {has: {kind: modifiers, regex: \bstatic\b}}, name: declarator}
initializers:
  - {kind: static_initializer}
changes:
  - {kind: assignment_expression, name: left}
  - {kind: update_expression, name: "0"}
  - kind: method_invocation
    where: {has: {field: name, regex: ^(put\w*|remove\w*|clear|push|pop|poll\w*|offer\w*|append|insert|set|sort|merge|compute\w*|\w*crement\w*)$}}
    name: object
  # Where its result is used, "add" may be a BigInteger's, which changes nothing.
  - {kind: method_invocation, where: {has: {field: name, regex: ^add\w*$}, inside: {kind: expression_statement}}, name: object}
  - {kind: method_invocation, where: {regex: ^(Arrays|Collections)\.(sort|fill|reverse|shuffle|swap)\(}, name: arguments 0}
scopes: [method_declaration, constructor_declaration, lambda_expression, block, for_statement, enhanced_for_statement]
members: [field_access, scoped_identifier, scoped_type_identifier, method_reference]
wrappers: {parenthesized_expression: "0", cast_expression: value, variable_declarator: name, generic_type: "0"}
elements: {array_access: array}
groups: [inferred_parameters]
ignored: [line_comment, block_comment]
literals: [string_literal]
self_names: [this]
invokers: [apply]
built_in_types: [String, StringBuilder, List, ArrayList, LinkedList, Map, HashMap, Set, HashSet, Stack, Stream]
library_methods: [add, remove, get, set, put, contains, containsKey, size, length, isEmpty, clear, push, pop, peek, indexOf, append, insert, reverse, sort, equals, compareTo, hashCode, toString]
vague_types: [var]
open_scopes: true
pattern_contexts: ["class A { void f() { %s; } }", "class A { %s }"]
conditions:
  - {kind: [if_statement, while_statement, do_statement], value: condition 0}
  - {kind: for_statement, value: condition}
values:
  - kind: variable_declarator
    where:
      inside: {kind: local_variable_declaration, not: {regex: ^(final|var)\b}}
      not: {has: {kind: array_initializer}}
    value: value
  - {kind: assignment_expression, where: {inside: {kind: for_statement}}, value: right}
statements:
  - {kind: [expression_statement, return_statement, break_statement, continue_statement], where: {not: {inside: {kind: switch_rule}}}, value: .}
operations: [binary_expression, assignment_expression, update_expression, unary_expression]
numbers: [decimal_integer_literal, decimal_floating_point_literal]
