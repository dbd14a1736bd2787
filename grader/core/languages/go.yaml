title: Go
packages: {go: golang-go}
release: {command: [go, version], pattern: 'go[0-9]+[.][0-9]+', conda: go-nocgo, commands: [go], fallback: '1.22'}
extensions: [.go]
tools:
  go: {names: [go], locate: [env, GOROOT], suffix: /bin/go, parts: [src, pkg, go.env, VERSION]}
build: [go, build, "{flags}", -o, "{program}", "{sources}"]
run: ["{program}"]
# A build never downloads anything. GOMAXPROCS is set because, with a thread for each core of a
# large machine, Go would exceed the limit on processes.
env: {GOPROXY: "off", GOTOOLCHAIN: local, GOMAXPROCS: "4"}
# Before 1.21, Go cannot read these parts of a newer go.mod.
removals: {go.mod: '(?<=^go 1\.\d\d)\.\d+|^toolchain .*'}
one_folder: true
runtime_memory_mb: 16
mutable: true
terminal: false
prompt_advice: Text written to a bufio.Writer appears only after Flush().
syntax:
  comments: '//.*|/\*(?s:.*?)(?:\*/|\Z)'
  strings: '`[^`]*`?|"(?:\\.|[^"\\\n])*"?|''(?:\\.|[^''\\\n])'''
  unfit_name: '^[\W_]+|_test$'
  entry: '\bfunc\s+main\s*\('
  spare_entry: 'func _('
symptoms:
  build_error: ['^(?P<file>[^:\n]+\.go):(?P<line>\d+):\d+: (?P<text>.*)']
  wrong_declaration: 'undefined|redeclared|arguments in call|cannot use|assignment mismatch'
  exception: ['^(?P<name>panic|fatal error): (?:runtime error: )?(?P<text>.*)']
  frame: '^\t(?P<file>.+\.go):(?P<line>\d+)'
  meanings: {index: out of range, division: divide by zero, "null": nil (pointer|map), recursion: stack overflow}
  missing_tool: 'go\.mod requires go >= '
echo:
  echo.go: |
    package main

    import (
        "io"
        "os"
    )

    func main() { io.Copy(os.Stdout, os.Stdin) }
