title: JavaScript
extensions: [.js, .mjs, .cjs]
tools:
  node: {names: [node, nodejs], locate: [-p, process.execPath]}
build: [node, --check, "{main}"]
run: [node, "--max-old-space-size={memory_mb}", "{flags}", "{main}"]
runtime_memory_mb: 96
syntax:
  comments: '//.*|/\*(?s:.*?)(?:\*/|\Z)'
  strings: '"(?:\\.|[^"\\\n])*"?|''(?:\\.|[^''\\\n])*''?'
  imports: '\b(?:require\(|from|import)\s*["''](\.[^"''\n]*)'
  boilerplate: '^(?:module\.exports\s*=|export\s+default)\s*(?:[\[{]|defineConfig)(?!(?s:.*)console\.log)'
  shebang: 'node'
symptoms:
  out_of_memory: 'JavaScript heap out of memory'
echo:
  echo.js: process.stdout.write(require("fs").readFileSync(0, "utf8"));
