parser: javascript
loops:
  a for loop: {kind: [for_statement, for_in_statement]}
  a while loop: {kind: while_statement}
  a do-while loop: {kind: do_statement}
  # A loop with a syntax error has only its keyword.
  a loop: {kind: ERROR, where: {has: {regex: ^(for|while)$, pattern: $$WORD}}, name: $WORD}
functions:
  - {kind: [function_declaration, generator_function_declaration, function_expression, method_definition], name: name}
  - kind: [variable_declarator, assignment_expression, pair, field_definition]
    where: {has: {any: [{kind: arrow_function}, {kind: function_expression}, {kind: generator_function}]}}
    name: name|left|key|property
classes:
  - {kind: [class_declaration, class, object], name: name}
calls:
  - {kind: call_expression, name: function, items: arguments}
  - {kind: new_expression, name: constructor, items: arguments}
mentions:
  - {kind: arguments, name: "*"}
imports:
  - {kind: import_statement, where: {not: {has: {kind: import_clause}}}, object: source}
  - kind: [identifier, namespace_import]
    where: {inside: {kind: import_clause, inside: &import {has: {field: source, pattern: $MODULE}}}}
    name: .
    object: $MODULE
  - {kind: import_specifier, where: {inside: {inside: {inside: *import}}}, name: alias|name, object: $MODULE, value: name}
  - kind: [shorthand_property_identifier_pattern, pair_pattern]
    where: {inside: {inside: {has: {field: value, pattern: require($MODULE)}}}}
    name: value|.
    object: $MODULE
    value: key|.
variables:
  - {kind: variable_declarator, name: name, value: value}
  - {kind: pair_pattern, name: value, value: key}
  - {kind: formal_parameters, name: "*"}
  - {kind: [arrow_function, catch_clause], name: parameter}
  - {kind: for_in_statement, name: left}
  - {kind: field_definition, name: property, value: value}
  # These need no declaration: a property, and a variable at the top of a script.
  - {kind: assignment_expression, where: {any: [{has: {field: left, kind: member_expression}}, {inside: {inside: {kind: program}}}]}, name: left, value: right}
changes:
  - {kind: [assignment_expression, augmented_assignment_expression], name: left, value: right}
  - {kind: update_expression, name: argument}
  - {kind: unary_expression, where: {regex: ^delete\b}, name: argument}
  - kind: call_expression
    where:
      has:
        field: function
        has: {field: property, regex: ^(push|pop|shift|unshift|splice|sort|reverse|fill|set|add|delete|clear)$}
    name: function object
scopes: [function_declaration, generator_function_declaration, function_expression, generator_function, arrow_function, method_definition, statement_block, for_statement, for_in_statement, catch_clause]
members: [member_expression]
wrappers: {parenthesized_expression: "0", await_expression: "0", namespace_import: "0", assignment_pattern: left, object_assignment_pattern: left, rest_pattern: "0"}
elements: {subscript_expression: object}
groups: [array_pattern, object_pattern]
ignored: [comment, optional_chain]
literals: [string, template_string, array, regex]
self_names: [this, exports]
constructors: [constructor]
loaders: [require, import]
invokers: [call, apply, bind]
built_in_types: [Array, String, Map, Set, prototype]
library_methods: [add, delete, get, set, has, clear, push, pop, shift, unshift, find, indexOf, includes, map, filter, reduce, forEach, join, slice, concat, sort, reverse, keys, values, toString]
module_spellings: {'^node:': "", '\.[cm]?js$': ""}
