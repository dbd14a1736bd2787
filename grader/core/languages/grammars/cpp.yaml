extends: c
parser: cpp
loops:
  a for loop: {kind: [for_statement, for_range_loop]}
functions:
  - {kind: init_declarator, where: {has: {field: value, kind: lambda_expression}}, name: declarator}
classes:
  - {kind: class_specifier, where: {has: {kind: field_declaration_list}}, name: name}
  - {kind: namespace_definition, name: name}
calls:
  - {kind: new_expression, name: type, items: arguments}
imports:
  - {kind: using_declaration, where: {regex: ^using\s+namespace\b}, object: "0"}
  - {kind: using_declaration, where: {not: {regex: ^using\s+namespace\b}}, name: "0", value: "0"}
  - {kind: namespace_alias_definition, name: name, value: "1"}
variables:
  - {kind: [optional_parameter_declaration, for_range_loop], name: declarator, type: type}
statics:
  - {kind: field_declaration, where: {has: {kind: storage_class_specifier, regex: static}}, name: declarator}
  - {kind: declaration, where: {inside: {kind: declaration_list}}, name: declarator}
changes:
  - {kind: binary_expression, where: {regex: '^(std::)?cin\s*>>'}, name: right}
  - {kind: call_expression, where: {has: {field: function, regex: \bgetline$}}, name: arguments 1}
  - kind: call_expression
    where:
      has:
        field: function
        has:
          field: field
          regex: ^((push|pop|emplace)(_back|_front)?|insert|erase|clear|resize|assign|append|fill)$
    name: function argument
scopes: [lambda_expression, for_range_loop]
members: [qualified_identifier, nested_namespace_specifier]
wrappers:
  reference_declarator: "0"
  template_function: name
  template_method: name
  template_type: name
  placeholder_type_specifier: "0"
groups: [structured_binding_declarator]
self_names: [this]
built_in_types: [vector, string, list, map, set, stack, queue, deque]
library_methods: [size, length, empty, clear, insert, erase, remove, find, count, contains, at, front, back, top, push, pop, push_back, pop_back, push_front, pop_front, begin, end, resize, append, swap, sort, reverse]
vague_types: [auto, unique_ptr, shared_ptr, weak_ptr, optional, make_unique, make_shared, move]
module_spellings: {'^c(assert|ctype|float|limits|math|std\w+|string|time)$': \1.h}
whole_library: bits/stdc++.h
