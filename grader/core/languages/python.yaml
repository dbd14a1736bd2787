title: Python
packages: {python3: python3}
release: {command: [python3, --version], pattern: '^Python [0-9]+[.][0-9]+', conda: python, commands: [python3], fallback: '3.11'}
extensions: [.py]
tools:
  python3:
    # The fallback is the interpreter that runs the grader.
    names: [python3, "{python}"]
    locate: [-I, -c, "import sys; print(sys.executable)"]
# Checks the syntax, so that a typo is reported once and not as a crash in every case.
build: [python3, -I, -S, -c, "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')", "{main}"]
run: [python3, "{flags}", "{main}"]
# A fixed hash seed gives sets the same order, and so the same grade, on every run.
env: {PYTHONUTF8: "1", PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1"}
buffered: true
# At a terminal, input() would print its prompt to the error output.
terminal: false
prompt_env: {PYTHONUNBUFFERED: "1"}
caller: caller.py
grammar: python
mutable: true
syntax:
  comments: '#.*'
  strings: '"""(?s:.*?)(?:"""|\Z)|''''''(?s:.*?)(?:''''''|\Z)|"(?:\\.|[^"\\\n])*"?|''(?:\\.|[^''\\\n])*''?'
  # An unindented line that does something, as opposed to defining something.
  entry: '^(?:(?:if|for|while|try|with)\b|(?!(?:def|class|async|from|import)\b)[\w\[].*\()'
  imports: '^[ \t]*(?:from[ \t]+(\S+)[ \t]+import|import[ \t]+(.*))'
  modules: '^[ \t]*(?:from|import)[ \t]+(\w+(?:\.\w+)*)'
  defines: '^(?:def|class)[ \t]+(\w+)'
  boilerplate: '^    print_hi\(''PyCharm''\)|^from setuptools import'
  shebang: 'python'
symptoms:
  build_error: ['^ *File "(?P<file>.+)", line (?P<line>\d+)\n(?:.*\n){0,3}?\w*Error: (?P<text>.*)']
  exception: ['^  File ".*\n(?:(?:    |  \[Previous).*\n)*(?P<name>[\w.]+)(?:: (?P<text>.*))?$']
  frame: '^  File "(?P<file>.+)", line (?P<line>\d+)'
  meanings:
    index: ^IndexError
    key: ^KeyError
    division: ^ZeroDivisionError
    "null": "'NoneType'"
    number: '^ValueError: (invalid literal|could not convert)'
    unpack: '^ValueError: .* values to unpack'
    name: ^(NameError|UnboundLocalError)
    member: ^AttributeError
    type: '^TypeError: (unsupported operand|can only|can.t multiply|.* not supported between|.* must be|.* object )'
    recursion: ^RecursionError
    overflow: ^OverflowError
    input: ^EOFError
    file: ^FileNotFoundError
    module: ^ModuleNotFoundError
    assertion: ^AssertionError
  end_of_input: '^EOFError: EOF when reading'
  no_login: 'getlogin\(\).*\n(?: .*\n)?(?:OS|FileNotFound)Error'
  out_of_memory: '^MemoryError'
echo:
  echo.py: print(input())
