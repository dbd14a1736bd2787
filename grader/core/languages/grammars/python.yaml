parser: python
loops:
  a for loop: {kind: for_statement}
  a while loop: {kind: while_statement}
  a comprehension, which is a loop: {kind: for_in_clause}
  # A loop with a syntax error has only its keyword.
  a loop: {kind: ERROR, where: {has: {regex: ^(for|while)$, pattern: $$WORD}}, name: $WORD}
functions:
  - {kind: function_definition, name: name}
  - {kind: assignment, where: {has: {field: right, kind: lambda}}, name: left}
classes:
  - {kind: class_definition, name: name}
calls:
  - {kind: call, name: function, items: arguments}
mentions:
  - {kind: argument_list, name: "*"}
  - {kind: decorator, name: "0"}
imports:
  - {kind: dotted_name, where: {inside: {kind: import_statement}}, name: ., value: .}
  - {kind: aliased_import, where: {inside: {kind: import_statement}}, name: alias, value: name}
  - kind: [dotted_name, aliased_import]
    where: {inside: {kind: import_from_statement, field: name, has: {field: module_name, pattern: $MODULE}}}
    name: alias|.
    object: $MODULE
    value: name|.
  - {kind: import_from_statement, where: {has: {kind: wildcard_import}}, object: module_name}
variables:
  - {kind: [parameters, lambda_parameters, as_pattern_target], name: "*"}
  - {kind: assignment, name: left, value: right}
  - {kind: named_expression, name: name, value: value}
  - {kind: [for_statement, for_in_clause], name: left}
outer_names:
  - {kind: [global_statement, nonlocal_statement], name: "*"}
changes:
  - {kind: [assignment, augmented_assignment], name: left, value: right}
  - {kind: delete_statement, name: "*"}
  - kind: call
    where:
      has:
        field: function
        has:
          field: attribute
          regex: ^(append(left)?|extend(left)?|insert|remove|pop(left|item)?|clear|sort|reverse|add|discard|update|setdefault|put)$
    name: function object
  - {kind: call, where: {has: {field: function, regex: \b(heappush|heappop|heapify|shuffle|insort)$}}, name: arguments 0}
scopes: [function_definition, lambda, list_comprehension, set_comprehension, dictionary_comprehension, generator_expression]
members: [attribute, dotted_name, relative_import]
wrappers:
  parenthesized_expression: "0"
  keyword_argument: value
  default_parameter: name
  typed_default_parameter: name
  typed_parameter: "0"
  list_splat_pattern: "0"
  dictionary_splat_pattern: "0"
elements: {subscript: value}
groups: [pattern_list, tuple_pattern, list_pattern, expression_list]
ignored: [comment, import_prefix, line_continuation]
literals: [string, list, dictionary, set, tuple, list_comprehension, set_comprehension, dictionary_comprehension]
self_names: [self, cls]
constructors: [__init__]
loaders: [__import__, import_module]
built_in_types: [list, str, dict, set, tuple, int, float]
library_methods: [append, extend, insert, add, remove, discard, pop, clear, get, update, keys, values, items, count, index, find, copy, sort, reverse, split, join, replace]
conditions:
  - {kind: [if_statement, elif_clause, while_statement], value: condition}
values:
  - {kind: for_statement, value: right}
statements:
  - {kind: [expression_statement, return_statement, break_statement, continue_statement], value: .}
operations: [binary_operator, comparison_operator, boolean_operator, not_operator, unary_operator, assignment, augmented_assignment]
numbers: [integer, float]
