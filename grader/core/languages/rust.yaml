title: Rust
packages: {rustc: rustc}
release: {command: [rustc, --version], pattern: '^rustc [0-9]+[.][0-9]+', conda: rust, commands: [rustc], fallback: '1.75'}
extensions: [.rs]
tools:
  rustc: {names: [rustc], locate: [--print, sysroot], suffix: /bin/rustc}
calls: [cc]
flags: [--edition, "2021"]
build: [rustc, "{flags}", --crate-name, program, -C, strip=debuginfo, -o, "{program}", "{main}"]
run: ["{program}"]
mutable: true
terminal: false
prompt_advice: A prompt from print! appears only after io::stdout().flush().
syntax:
  comments: '//.*|/\*(?s:.*?)(?:\*/|\Z)'
  strings: '"(?:\\.|[^"\\\n])*"?|''(?:\\.|[^''\\\n])'''
  entry: '\bfn\s+main\s*\('
  imports_ignore_case: true
  imports: '\bmod\s+(\w+)\s*;'
symptoms:
  build_error: ['^error(?:\[\w+\])?: (?P<text>.*)(?:\n +--> (?P<file>.+):(?P<line>\d+):\d+)?']
  wrong_declaration: 'cannot find|unresolved import|is private|no (?:method|field|function)|function takes|mismatched types'
  # Before 1.73, the message came first.
  exception:
    - '^thread .* (?P<name>panic)ked at [^''\n]*:\n(?P<text>.*)'
    - '^thread .* (?P<name>panic)ked at ''(?P<text>.*)'', '
    - '^fatal runtime error: (?P<text>.*)'
  frame: 'panicked at (?:''.*'', )?(?P<file>.+?):(?P<line>\d+):\d+'
  meanings: {index: out of (bounds|range), division: zero$, number: Parse(Int|Float)Error, "null": '`None`', overflow: with overflow, recursion: stack overflow}
echo:
  echo.rs: |
    fn main() {
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        print!("{}", line);
    }
