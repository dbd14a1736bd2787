title: C
packages: {gcc: gcc libc6-dev}
release: {command: [gcc, -v], pattern: '^gcc version [0-9]+', conda: gcc conda-gcc-specs, commands: [gcc, cc], fallback: '11'}
extensions: [.c]
headers: [.h]
tools:
  # Without these options, gcc 14 and later refuse old-style C that gcc 12 builds.
  gcc: &gcc
    names: [gcc, cc, clang]
    lenient: [-std=gnu17, -fpermissive]
    probe: [-Werror, -fsyntax-only, -x, c, "-"]
  cc: {<<: *gcc, names: [cc]}
# These do the same for new versions of clang.
flags:
  - -Wno-error=implicit-function-declaration
  - -Wno-error=implicit-int
  - -Wno-error=int-conversion
  - -Wno-error=incompatible-pointer-types
build: [gcc, -O0, -std=gnu17, "{flags}", "-iquote{headers}", "-idirafter{headers}", -o, "{program}", -x, c, "{sources}", -x, none, -lm]
run: ["{program}"]
buffered: true
exit_advice: Write "int main", since a "void main" may end with any status.
sanitizers: [-g, -w, "-fsanitize=address,undefined", "-fno-sanitize=alignment,nonnull-attribute,shift-base,vptr"]
caller: caller.c
grammar: c
mutable: true
syntax:
  comments: '//.*|/\*(?s:.*?)(?:\*/|\Z)'
  strings: '"(?:\\.|[^"\\\n])*"?|''(?:\\.|[^''\\\n])'''
  entry: '\bmain\s*\([^;{}]{0,200}\{'
  spare_entry: '__attribute__((weak)) \g<0>'
  standard_headers: '<((?:assert|ctype|errno|float|limits|math|std\w+|string|time)\.h)>'
  boilerplate: '\A(?!(?s:.*)(?:scanf|gets|cin|System\.in|args\[|argv\[|new |#include "))(?s:.*)"Hello(?:,? [Ww]orld| and welcome)'
  imports: '^[ \t]*#[ \t]*include[ \t]*"(.*)\.c"'
  defines: '^(?:\w[\w \t*]{0,100}[ \t*])?(?!(?:main|if|for|while|switch)\b)(\w+)\s*\((?:[^;{}()]|\([^;{}()]*\)){0,300}\)\s*\{'
symptoms:
  build_error:
    - '^(?P<file>[^:\n]+):(?P<line>\d+):(?:\d+:)? (?:fatal )?error: (?P<text>.*)'
    - '(?P<text>(?:undefined reference to|multiple definition of) [^;\n]*)'
  exception:
    - '^\S+: .+:\d+: .*: (?P<text>Assertion `.*) failed\.$'
  frame: '^\S+: (?P<file>.+?):(?P<line>\d+): .*Assertion'
  meanings: {assertion: Assertion}
echo:
  echo.c: |
    #include <stdio.h>
    int main(void) {
        char line[200];
        if (fgets(line, sizeof line, stdin)) fputs(line, stdout);
        return 0;
    }
