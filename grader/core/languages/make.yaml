title: Makefile
packages: {make: make, g++: g++}
project_files: [GNUmakefile, makefile, Makefile]
builds: [c, cpp]
tools:
  make: {names: [make, gmake]}
calls: [cc, c++, gcc, g++, clang, clang++, python3]
flags: [LDLIBS=-lm]
build: [make, "{flags}"]
# {program} is the executable that make leaves behind.
run: ["{program}"]
buffered: true
caller: caller.c
sanitizers: [-g, -w, "-fsanitize=address,undefined", "-fno-sanitize=alignment,nonnull-attribute,shift-base,vptr", -D_GLIBCXX_ASSERTIONS]
symptoms:
  build_error:
    - '^(?P<file>[^:\n]+):(?P<line>\d+):(?:\d+:)? (?:fatal )?error: (?P<text>.*)'
    - '(?P<text>(?:undefined reference to|multiple definition of) [^;\n]*|cannot find -l[^\s:]+)'
    - '^(?P<file>[^:\n]+):(?P<line>\d+): \*\*\* (?P<text>.*?)\. +Stop'
    - '\*\*\* (?P<text>No rule to make target .*?)\. +Stop'
  exception:
    - '^\S+: .+:\d+: .*: (?P<text>Assertion `.*) failed\.$'
    - '^(?P<text>Assertion failed: .*), function .*, line \d+\.$'  # macOS
    - '^libc\+\+abi\S*: terminating .*?exception of type (?P<name>.+?)(?:: (?P<text>.*))?$'
    - '^terminate called after throwing an instance of ''(?P<name>.*)''(?:\n +what\(\): +(?P<text>.*))?'
  frame: '^(?:Assertion failed: .*, file |\S+: (?=.*: Assertion))(?P<file>.+?)(?::|, line )(?P<line>\d+)[:.]'
  missing_tool: '^g?make.*\] Error 127$'
echo:
  Makefile: "echo: echo.c\n\t$(CC) -o echo echo.c\n"
  echo.c: |
    #include <stdio.h>
    int main(void) {
        for (int c; (c = getchar()) != EOF;) putchar(c);
        return 0;
    }
