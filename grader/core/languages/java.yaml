title: Java
packages: {javac: default-jdk-headless}
release: {command: [javac, -version], pattern: '^javac [0-9]+', conda: openjdk, commands: [javac, java], fallback: '21'}
extensions: [.java]
tools:
  javac: {names: [javac], parts: [conf, release, jmods]}
  java: {names: [java], parts: [conf, release]}
# With -g, a NullPointerException names the variable that is null.
build: [javac, -J-XX:TieredStopAtLevel=1, -J-XX:+UseSerialGC, -J-XX:-UsePerfData, -encoding, UTF-8, -proc:none, -g, -cp, "{classpath}", "{flags}", -d, ., "{sources}"]
# Without -Xms and -Xmx, the JVM sizes its heap by the machine's memory and fills it with garbage.
# The young generation gets only what {heap_mb} adds to the limit, so one array can fill the limit.
# With reserved pages, a stack overflow would take five times the stack's size in memory.
run: [java, -XX:+UseSerialGC, -XX:-UsePerfData, -Xms8m, "-Xmx{heap_mb}m", -XX:MaxNewSize=24m, "-Xss{stack_kb}k", -XX:StackReservedPages=0, -Dfile.encoding=UTF-8, -Djava.io.tmpdir=.., -Duser.home=.., -Duser.language=en, -Duser.country=US, -cp, "{classpath}", "{class}"]
many_entries: true
runtime_memory_mb: 96
caller: GraderCaller.java
grammar: java
mutable: true
terminal: false
prompt_advice: Text written to a PrintWriter or a BufferedWriter appears only after flush().
syntax:
  comments: '//.*|/\*(?s:.*?)(?:\*/|\Z)'
  strings: '"""(?s:.*?)(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|''(?:\\.|[^''\\\n])'''
  entry: '\bvoid\s+main\s*\('
  boilerplate: '\A(?!(?s:.*)(?:scanf|gets|cin|System\.in|args\[|argv\[|new |#include "))(?s:.*)"Hello(?:,? [Ww]orld| and welcome)'
  imports: '\b(?:new|extends)\s+(\w+)|\b(\w+)\.\w'
  package: '\bpackage\s+([\w.]+)\s*;'
  classes: '(?<![.\w])(?:class|interface|enum|record)\s+([\w$]+)'
  file_name: '\bpublic\s+(?:(?:final|abstract|sealed|strictfp)\s+)*(?:class|interface|enum|record)\s+([\w$]+)'
  defines: '(?:^(?:(?:public|final|abstract)\s+)*(?:class|interface|enum|record)\s+|\bstatic\s[^;{}()=]{0,200}\s(?!main\b)(?=\w+\s*\())(\w+)'
symptoms:
  build_error: ['^(?P<file>[^:\n]+):(?P<line>\d+): error: (?P<text>.*)(?:\n.*\n.*\n +symbol: +(?P<name>.*))?']
  wrong_declaration: 'cannot find symbol|cannot access|duplicate class|does not exist|cannot be applied|no suitable|has \w+ access|is not public|non-static|incompatible types|unreported exception|type not allowed|does not take parameters'
  exception: ['^(?:Exception in thread "[^"]*"|Caused by:) (?:[\w$]+\.)*(?P<name>[\w$]+)(?:: (?P<text>.*))?']
  frame: '^\s+at [^/(\s]+\((?P<file>[^:()]+):(?P<line>\d+)\)'
  meanings:
    index: IndexOutOfBounds
    division: by zero
    "null": ^NullPointer
    number: ^(NumberFormat|InputMismatch)
    type: ^ClassCast
    recursion: ^StackOverflow
    file: ^(FileNotFound|NoSuchFile)
    assertion: ^Assertion
  end_of_input: 'java\.util\.NoSuchElementException.*\n\s+at \S*java\.util\.Scanner'
  out_of_memory: 'java\.lang\.OutOfMemoryError'
echo:
  Echo.java: |
    public class Echo {
        public static void main(String[] args) {
            System.out.println(new java.util.Scanner(System.in).nextLine());
        }
    }
