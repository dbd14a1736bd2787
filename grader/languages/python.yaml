title: Python
extensions: [.py]
tools:
  python3:
    # Last comes the interpreter that runs the grader.
    names: [python3, "{python}"]
    locate: [-I, -c, "import sys; print(sys.executable)"]
# Checks the syntax, so that a typing slip is reported once and not as a crash in every case.
build: [python3, -I, -S, -c, "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')", "{main}"]
run: [python3, "{flags}", "{main}"]
# A fixed hash seed gives sets the same order, and so the same grade, on every run.
env: {PYTHONUTF8: "1", PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1"}
buffered: true
syntax:
  comments: '#.*'
  strings: '"""(?s:.*?)(?:"""|\Z)|''''''(?s:.*?)(?:''''''|\Z)|"(?:\\.|[^"\\\n])*"?|''(?:\\.|[^''\\\n])*''?'
  # An unindented line that does something, as opposed to defining something.
  entry: '^(?:(?:if|for|while|try|with)\b|(?!(?:def|class|async|from|import)\b)[\w\[].*\()'
  imports: '^[ \t]*(?:from[ \t]+(\S+)[ \t]+import|import[ \t]+(.*))'
  boilerplate: '^    print_hi\(''PyCharm''\)|^from setuptools import'
  shebang: 'python'
symptoms:
  end_of_input: '^EOFError: EOF when reading'
  out_of_memory: '^MemoryError'
echo:
  echo.py: print(input())
