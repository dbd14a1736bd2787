title: Shell
packages: {bash: bash}
extensions: [.sh, .bash]
build: [bash, -O, extglob, -n, "{main}"]
run: [bash, "{flags}", "{main}"]
calls: [python3, node, perl, ruby, java, javac, cc, gcc, g++]
auxiliary: true
# At a terminal, read -p would print its prompt to the error output.
terminal: false
prompt_advice: Print a prompt with printf, since read -p does not use standard output.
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
