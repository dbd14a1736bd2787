title: C++
extensions: [.cpp, .cc, .cxx, .c++]
links: [.c]
headers: [.h, .hpp, .hh, .hxx]
tools:
  g++: {names: [g++, c++, clang++]}
build: [g++, -O0, -std=gnu++17, "{flags}", "-iquote{headers}", -o, "{program}", -x, c++, "{sources}", -x, none, -lm]
run: ["{program}"]
buffered: true
syntax:
  comments: '//.*|/\*(?s:.*?)(?:\*/|\Z)'
  strings: '"(?:\\.|[^"\\\n])*"?|''(?:\\.|[^''\\\n])'''
  entry: '\bmain\s*\([^;{}]{0,200}\{'
  imports: '^[ \t]*#[ \t]*include[ \t]*"(.*)\.(?:c|cpp|cc|cxx)"'
echo:
  echo.cpp: |
    #include <iostream>
    #include <string>
    int main() {
        std::string line;
        std::getline(std::cin, line);
        std::cout << line << "\n";
    }
