title: Perl
packages: {perl: perl}
extensions: [.pl]
headers: [.pm]
tools:
  perl: {names: [perl], locate: [-e, "print $^X"]}
build: [perl, -I., "-I{headers}", -c, "{main}"]
run: [perl, -I., "-I{headers}", "{flags}", "{main}"]
buffered: true
syntax:
  comments: '^[ \t]*#.*'
  imports: '\b(?:require|do)[ (]*["'']([^"''\n]*)'
  shebang: 'perl'
symptoms:
  build_error: ['^(?P<text>.+?) at (?P<file>.+?) line (?P<line>\d+)']
  exception: ['^(?!Use of uninitialized)(?P<text>.+) at .+ line \d+(?:, <.*)?\.\n\Z']
  frame: ' at (?P<file>\S+) line (?P<line>\d+)'
  meanings: {division: Illegal (division|modulus), name: Undefined subroutine, module: Can.t locate .* in @INC}
echo:
  echo.pl: print scalar <STDIN>;
