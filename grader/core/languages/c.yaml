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
  - -Wno-error=return-type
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
    - '(?P<text>(?:undefined reference to|multiple definition of) [^;\n]*|cannot find -l[^\s:]+)'
  # C++ and Makefiles use the next four too.
  unknown_name:
    - '^(\S+): No such file'
    - '^\W(\S+)\W (?:file not found|undeclared|was not declared|has not been declared|does not name a type)'
    - '(?:undefined reference to|declaration of function|undeclared (?:function|identifier)|unknown type name) \W(\w+)'
  wrong_declaration: 'conflicting (?:types|declaration)|multiple definition|redefinition|(?:few|many) arguments|no member named|no matching function|incomplete type|storage size|within this context'
  windows_only:
    '(?i:conio\.h)': Remove the line that includes it, and read with getchar() or scanf().
    '(?i:windows|dos|direct|io|process|tchar|crtdbg)\.h': Remove the line that includes it, and use only the standard library.
    '(?i:stdafx\.h)': Remove the line that includes it, and include the standard headers that you need.
    '_?getche?': Use getchar(). If it only keeps the window open, remove it.
    '_?kbhit|clrscr|gotoxy|Sleep|SetConsole\w+': Remove it, since the grader does not need it.
    'gets_s': Use fgets().
    'fopen_s': Use fopen(), which returns the file.
    '([fs]?scanf|(?:f|s|sn)?printf|str(?:n?cpy|n?cat|tok|nlen)|mem(?:cpy|move))_s': Use \1(), and leave out the arguments that only \g<0> takes.
    '_?(?:stricmp|strcmpi)': Use strcasecmp() from <strings.h>.
    '_?(?:strrev|strlwr|strupr)': Write a loop that does the same.
    '_?itoa(?:_s)?': Use sprintf().
    '__int64': Use long long.
  not_on_macos:
    bits/stdc++.h: Include the standard headers that you use instead, such as <iostream> and <vector>.
    malloc.h: Include <stdlib.h> instead.
  exception:
    - '^\S+: .+:\d+: .*: (?P<text>Assertion `.*) failed\.$'
    - '^(?P<text>Assertion failed: .*), function .*, line \d+\.$'  # macOS
  frame: '^(?:Assertion failed: .*, file |\S+: (?=.*: Assertion))(?P<file>.+?)(?::|, line )(?P<line>\d+)[:.]'
  meanings: {assertion: Assertion}
echo:
  echo.c: |
    #include <stdio.h>
    int main(void) {
        char line[200];
        if (fgets(line, sizeof line, stdin)) fputs(line, stdout);
        return 0;
    }
