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
echo:
  echo.sh: IFS= read -r line; printf '%s\n' "$line"
