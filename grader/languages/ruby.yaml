title: Ruby
extensions: [.rb]
tools:
  ruby: {names: [ruby], locate: [-e, "puts RbConfig.ruby"]}
build: [ruby, -c, "{main}"]
run: [ruby, -E, UTF-8, "{flags}", "{main}"]
buffered: true
runtime_memory_mb: 16
syntax:
  comments: '^[ \t]*#.*'
  imports: '\b(?:require_relative|require|load)[ (]*["'']([^"''\n]*)'
  shebang: 'ruby'
symptoms:
  end_of_input: '\(EOFError\)'
echo:
  echo.rb: puts gets
