# Each warning is given as gcc words it, and then as clang does.
extends: braces
scanf without an address:
  warning: "(?:expects argument of|specifies) type '[\\w ]+\\*',? but (?:argument \\d+|the argument) has type '(?!char ?\\(\\*)[\\w ]+'"
  unless_code: 'printf(?!.*scanf)'
  replaces: '^crash: .*(?:SIGSEGV|SIGBUS)'
  message: 'The "&" is missing: scanf needs the address of each variable that it fills, as in scanf("%d", &n).'
wrong format:
  warning: "format '(?P<FORMAT>%[^']*)' expects argument of type '(?P<DUE>[^']+)', but argument \\d+ has type '(?P<FOUND>[^']+)'|format specifies type '(?P<DUE_>[^']+)'.* but the argument has type '(?P<FOUND_>[^']+)'"
  # A whole number of another size, or &name for an array of char, nearly always works.
  unless_warning: "type '[\\w ]*(?:int|long|size_t)[\\w ]*'.* has type '[\\w :]*(?:int|long|size_t)[\\w ]*'|has type 'char ?\\(\\*\\)|type 'unsigned int \\*'|has type 'unsigned int \\*'"
  message: The format here is for a value of type $DUE, but it is given one of type $FOUND. Use the format that fits.
whole number of another size:
  warning: "(?:expects argument of|specifies) type '(?:unsigned )?int',? but .* has type 'long(?: long)?(?: int)?'"
  is_certain: false
  message: '%d is for an int, so a large value of type long is printed wrongly. Use %ld, or %lld for long long.'
format without a value:
  warning: "expects a matching|more '%' conversions than data"
  message: The format has more % places than there are values after it.
ampersand in a format:
  warning: 'too many arguments for format|data argument not used by format'
  unless_code: '^(?!.*"[^"]*&l?[dfcsi][^"]*",)'
  message: 'A place in a format starts with "%", as in "%d". The "&" goes before the variable that scanf fills.'
value without a format:
  warning: 'too many arguments for format|data argument not used by format'
  is_certain: false
  message: There are more values here than % places in the format, so the last one is not used.
assignment as a condition:
  warning: 'assignment used as truth value|result of an assignment as a condition'
  unless_code: '[^=!<>]=\s*(?:\*|[\w.>:-]+\s*\(|\w+->)'
  message: A single "=" stores a value, and compares nothing. To compare, write "==".
assignment as a part of a condition:  # The brackets keep the compiler quiet.
  rule:
    kind: assignment_expression
    all: [{has: {field: operator, regex: '^=$'}}, {has: {field: right, any: [{kind: number_literal}, {kind: char_literal}]}}]
    inside: {kind: parenthesized_expression, inside: {kind: binary_expression, has: {field: operator, regex: '^(?:&&|\|\|)$'}}}
  message: A single "=" stores a value, and compares nothing. To compare, write "==".
comparison as a statement:
  warning: 'statement has no effect|statement with no effect|value computed is not used|(?:comparison|expression) result unused'
  unless_code: '\bfor\s*\(|\*\w+(?:\+\+|--)|^\s*\w+;|\bcin\s*>>'
  message: This computes a value and throws it away. To store a value, use a single "=", as in x = x + 1.
empty if:
  warning: "empty body in an '(?:if|else)'|if statement has empty body"
  unless_code: '^\s*;|else\s*;'
  message: The ";" right after the condition ends this "if", so what follows always runs. Remove the ";".
chained comparison:
  warning: "comparisons like 'X<=Y<=Z'|comparison of constant .* with (?:boolean expression|expression of type 'bool')|chained comparison"
  message: A chain such as 0 <= n <= 100 does not test a range. Join two comparisons, as in 0 <= n && n <= 100.
constant after or:
  rule:
    kind: binary_expression
    pattern: $LEFT || $RIGHT
  constraints:
    LEFT: {regex: '[=!]='}
    RIGHT: {any: [{kind: char_literal}, {kind: string_literal}, {kind: number_literal, not: {regex: ^0$}}]}
  message: 'On its own, $RIGHT is always true, and so is this whole condition. Repeat the comparison on each side of "||".'
character compared with text:
  warning: 'comparison between pointer and integer'
  unless_code: 'NULL'
  message: This compares a character or a number with a text or a pointer. One character is written 'a', and a text "a".
text compared by address:
  warning: 'comparison (?:with|against a) string literal|comparison between two arrays|array comparison always'
  message: '"==" compares where two texts are stored, and not their letters. Use strcmp(a, b) == 0.'
several characters in single quotes:
  warning: 'multi-character character constant|character constant too long'
  message: Single quotes can hold only one character. A text needs double quotes, and a newline is '\n'.
missing break:
  warning: 'this statement may fall through'
  unless_code: '^\s*(?:case\b[^:]*|default\s*):\s*$'
  is_certain: false
  message: There is no "break" after this, so the program goes on into the next "case" as well.
missing break before a case:  # clang names the next label, and not the statement.
  warning: 'unannotated fall-through'
  is_certain: false
  message: There is no "break" before this, so the program comes here from the "case" above as well.
missing return:
  warning: 'control reaches end of non-void|no return statement in function returning non-void|non-void function does not return a value'
  is_certain: false
  message: The function that ends here can get to its end without a "return", and then its result is unpredictable.
missing braces:
  warning: "this '(?P<WORD>\\w+)' clause does not guard|misleading indentation; statement is not part of the previous '(?P<WORD_>\\w+)'"
  is_certain: false
  message: Without { and }, only one statement belongs to the "$WORD", however the next ones are indented.
outside an array:
  warning: 'array subscript -?\d+ is (?:above|below|outside) array bounds|iteration \d+ invokes undefined behavior|array index -?\d+ is (?:past the end|before the beginning)'
  message: This goes outside the array. In an array of n elements, the indexes are 0 to n - 1.
size of a pointer:
  warning: "on array function parameter|does not compute the number of array elements|will return the size of the pointer"
  message: Here sizeof gives the size of a pointer, and not that of the array. Pass the length as a parameter.
address of a local variable:
  warning: 'returns address of local variable|(?:address of|reference to) (?:local variable|stack memory).* returned'
  message: This returns a variable that stops existing when the function ends.
division by zero:
  warning: '(?:division|remainder) by zero'
  message: This divides by zero.
compared with itself:
  warning: 'self-comparison always'
  message: This compares a value with itself, so the result is always the same.
never negative:
  warning: "comparison of unsigned expression (?:in )?'?(?:>=|<) 0"
  is_certain: false
  message: An unsigned value is never below zero, so this comparison always has the same result.
endless recursion:
  warning: 'infinite recursion detected|all paths through this function will call itself'
  message: This function always calls itself, so it never ends. It needs a case in which it returns at once.
