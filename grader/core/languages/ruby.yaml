title: Ruby
packages: {ruby: ruby}
release: {command: [ruby, --version], pattern: '^ruby [0-9]+[.][0-9]+', conda: ruby, commands: [ruby], fallback: '3.0'}
extensions: [.rb]
tools:
  ruby: {names: [ruby], locate: [-e, "puts RbConfig.ruby"]}
build: [ruby, -c, "{main}"]
run: [ruby, -E, UTF-8, "{flags}", "{main}"]
run_env: {RUBY_THREAD_VM_STACK_SIZE: "{stack_kb}000"}
buffered: true
runtime_memory_mb: 16
syntax:
  comments: '^[ \t]*#.*'
  imports_ignore_case: true
  imports: '\b(?:require_relative|require|load)[ (]*["'']([^"''\n]*)'
  shebang: 'ruby'
symptoms:
  build_error: ['^(?:\S*ruby: )?(?P<file>[^:\n]+):(?P<line>\d+): (?!warning)(?P<text>.*)']
  exception: ['^\S.*?:\d+:in [`''].*?'': (?P<text>.*) \((?P<name>[A-Z][\w:]*)\)$']
  frame: '^(?:\tfrom )?(?P<file>[^:\n]+):(?P<line>\d+):in '
  meanings: {division: ^ZeroDivision, "null": for nil, name: ^NameError, member: ^NoMethod, type: ^TypeError, key: ^KeyError, recursion: ^SystemStack, input: ^EOFError}
  end_of_input: '\(EOFError\)'
echo:
  echo.rb: puts gets
