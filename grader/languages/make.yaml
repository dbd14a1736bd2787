title: Makefile
project_files: [GNUmakefile, makefile, Makefile]
builds: [c, cpp]
tools:
  make: {names: [make, gmake]}
  # What a Makefile is likely to call. None of them has to be there.
  cc: {names: [cc]}
  c++: {names: [c++]}
  gcc: {names: [gcc, cc, clang]}
  g++: {names: [g++, c++, clang++]}
  clang: {names: [clang]}
flags: [LDLIBS=-lm]
build: [make, "{flags}"]
# {program} is the executable that make leaves behind.
run: ["{program}"]
buffered: true
symptoms:
  missing_tool: '^g?make.*\] Error 127$'
echo:
  Makefile: "echo: echo.c\n\t$(CC) -o echo echo.c\n"
  echo.c: |
    #include <stdio.h>
    int main(void) {
        for (int c; (c = getchar()) != EOF;) putchar(c);
        return 0;
    }
