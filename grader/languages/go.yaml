title: Go
extensions: [.go]
tools:
  go: {names: [go], locate: [env, GOROOT], suffix: /bin/go}
build: [go, build, "{flags}", -o, "{program}", "{sources}"]
run: ["{program}"]
# A build never downloads anything.
env: {GOPROXY: "off", GOTOOLCHAIN: local}
one_folder: true
runtime_memory_mb: 16
syntax:
  comments: '//.*|/\*(?s:.*?)(?:\*/|\Z)'
  strings: '`[^`]*`?|"(?:\\.|[^"\\\n])*"?|''(?:\\.|[^''\\\n])'''
  unfit_name: '^[\W_]+'
  entry: '\bfunc\s+main\s*\('
echo:
  echo.go: |
    package main

    import (
        "io"
        "os"
    )

    func main() { io.Copy(os.Stdout, os.Stdin) }
