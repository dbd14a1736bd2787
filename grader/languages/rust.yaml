title: Rust
extensions: [.rs]
tools:
  rustc: {names: [rustc], locate: [--print, sysroot], suffix: /bin/rustc}
calls: [cc]
flags: [--edition, "2021"]
build: [rustc, "{flags}", --crate-name, program, -C, strip=debuginfo, -o, "{program}", "{main}"]
run: ["{program}"]
syntax:
  comments: '//.*|/\*(?s:.*?)(?:\*/|\Z)'
  strings: '"(?:\\.|[^"\\\n])*"?|''(?:\\.|[^''\\\n])'''
  entry: '\bfn\s+main\s*\('
  imports: '\bmod\s+(\w+)\s*;'
echo:
  echo.rs: |
    fn main() {
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        print!("{}", line);
    }
