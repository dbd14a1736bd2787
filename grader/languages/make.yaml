title: Makefile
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
