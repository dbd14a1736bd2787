title: C++
packages: {g++: g++}
release: {command: [g++, -v], pattern: '^gcc version [0-9]+', conda: gxx conda-gcc-specs, commands: [g++, c++], fallback: '11'}
extensions: [.cpp, .cc, .cxx, .c++]
shared_extensions: {.C: '#[ \t]*include[ \t]*<(?:\w+>|bits/)|^[ \t]*(?:using|namespace|class|template)\b|\w::\w|= new \w'}
links: [.c]
headers: [.h, .hpp, .hh, .hxx]
tools:
  g++: {names: [g++, c++, clang++]}
build: [g++, -O0, -std=gnu++17, "{flags}", "-iquote{headers}", "-idirafter{headers}", -o, "{program}", -x, c++, "{sources}", -x, none, -lm]
# Before gcc 13, the other standard headers brought this one along.
retry_flags: {"header .<cstdint>": [-include, cstdint]}
build_header: [g++, -O0, -std=gnu++17, "{flags}", -x, c++-header, "{main}"]
run: ["{program}"]
buffered: true
sanitizers: [-g, -w, "-fsanitize=address,undefined", "-fno-sanitize=alignment,nonnull-attribute,shift-base,vptr", -D_GLIBCXX_ASSERTIONS]
caller: caller.cpp
grammar: cpp
mutable: true
syntax:
  comments: '//.*|/\*(?s:.*?)(?:\*/|\Z)'
  strings: '"(?:\\.|[^"\\\n])*"?|''(?:\\.|[^''\\\n])'''
  entry: '\bmain\s*\([^;{}]{0,200}\{'
  spare_entry: '__attribute__((weak)) \g<0>'
  standard_headers: 'include[ \t]*<(c?(?:assert|ctype|float|limits|math|stdio|stdlib|string|time)(?:\.h)?|[ifos]+stream|iomanip|vector|algorithm)>'
  boilerplate: '\A(?!(?s:.*)(?:scanf|gets|cin|System\.in|args\[|argv\[|new |#include "))(?s:.*)"Hello(?:,? [Ww]orld| and welcome)'
  imports: '^[ \t]*#[ \t]*include[ \t]*"(.*)\.(?:c|cpp|cc|cxx)"'
  defines: '^(?:class\s+(?=\w+[^;(){}]{0,200}\{)|\w[^;{}()=\n]{0,200}[ \t*&](?!(?:main|if|for|while|switch)\b)(?=\w+\s*\((?:[^;{}()]|\([^;{}()]*\)){0,300}\)[\w\s]{0,30}\{))(\w+)'
symptoms:
  build_error:
    - '^(?P<file>[^:\n]+):(?P<line>\d+):(?:\d+:)? (?:fatal )?error: (?P<text>.*)'
    - '(?P<text>(?:undefined reference to|multiple definition of) [^;\n]*|cannot find -l[^\s:]+)'
  exception:
    - '^\S+: .+:\d+: .*: (?P<text>Assertion `.*) failed\.$'
    - '^(?P<text>Assertion failed: .*), function .*, line \d+\.$'  # macOS
    - '^libc\+\+abi\S*: terminating .*?exception of type (?P<name>.+?)(?:: (?P<text>.*))?$'
    - '^terminate called after throwing an instance of ''(?P<name>.*)''(?:\n +what\(\): +(?P<text>.*))?'
  frame: '^(?:Assertion failed: .*, file |\S+: (?=.*: Assertion))(?P<file>.+?)(?::|, line )(?P<line>\d+)[:.]'
  meanings: {key: 'out_of_range: (map|_Map|unordered_map)', index: 'out_of_range: (vector|basic_string|array|deque)', number: 'invalid_argument: sto', assertion: Assertion}
echo:
  echo.cpp: |
    #include <iostream>
    #include <string>
    int main() {
        std::string line;
        std::getline(std::cin, line);
        std::cout << line << "\n";
    }
