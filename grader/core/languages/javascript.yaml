title: JavaScript
packages: {node: nodejs}
release: {command: [node, --version], pattern: '^v[0-9]+', conda: nodejs, commands: [node], fallback: '22'}
extensions: [.js, .mjs, .cjs]
tools:
  node: {names: [node, nodejs], locate: [-p, process.execPath]}
build: [node, --check, "{main}"]
run: [node, "--max-old-space-size={memory_mb}", "--stack-size={free_stack_kb}", "{flags}", "{main}"]
runtime_memory_mb: 96
caller: caller.cjs
grammar: javascript
mutable: true
# readline would draw on a terminal, and echo the input.
terminal: false
syntax:
  comments: '//.*|/\*(?s:.*?)(?:\*/|\Z)'
  strings: '"(?:\\.|[^"\\\n])*"?|''(?:\\.|[^''\\\n])*''?'
  imports_ignore_case: true
  imports: '\b(?:require\(|from|import)\s*["''](\.[^"''\n]*)'
  boilerplate: '^(?:module\.exports\s*=|export\s+default)\s*(?:[\[{]|defineConfig)(?!(?s:.*)console\.log)'
  shebang: 'node'
  defines: '^(?:export\s+(?:default\s+)?)?(?:(?:async\s+)?function\b[\s*]*|class\s+|(?:(?:const|let|var)\s+|(?:module\.)?exports\.)(?=[\w$]+\s*=\s*(?:async\b|function\b|class\b|\(|[\w$]+\s*=>)))([\w$]+)'
symptoms:
  build_error: ['^(?P<file>.+):(?P<line>\d+)\n(?:.*\n){0,4}?SyntaxError: (?P<text>.*)']
  exception: ['^(?P<name>\w*Error)(?: \[\w+\])?(?:: (?P<text>.*))?\n(?=(?:.*\n){0,3} +at )']
  frame: '^ +at (?:.* \()?(?P<file>[^(\n]+):(?P<line>\d+):\d+\)?(?: \{)?$'
  meanings:
    "null": Cannot (read|set) propert
    name: ^ReferenceError
    member: is not a function
    recursion: Maximum call stack
    file: ENOENT
    module: Cannot find module
  out_of_memory: 'JavaScript heap out of memory'
echo:
  echo.js: process.stdout.write(require("fs").readFileSync(0, "utf8"));
