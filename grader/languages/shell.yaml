title: Shell
extensions: [.sh, .bash]
build: [bash, -O, extglob, -n, "{main}"]
run: [bash, "{flags}", "{main}"]
calls: [python3, node, perl, ruby, java, javac, cc, gcc, g++]
auxiliary: true
syntax:
  comments: '^[ \t]*#.*'
  imports: '(?<![\w-])([\w-]+)\.(?:sh|bash)\b'
  shebang: '\b(?:ba|da)?sh\b'
symptoms:
  build_error: ['^(?P<file>[^:\n]+): line (?P<line>\d+): (?P<text>.*)']
  exception: ['^[^:\n]+: line \d+: (?P<text>.*)\n\Z']
  frame: '^(?P<file>[^:\n]+): line (?P<line>\d+): '
  meanings: {division: division by 0, name: command not found|unbound variable}
echo:
  echo.sh: IFS= read -r line; printf '%s\n' "$line"
