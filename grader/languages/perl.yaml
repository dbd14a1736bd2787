title: Perl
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
echo:
  echo.pl: print scalar <STDIN>;
