"""Each source rule, on programs that match it and programs that only seem to, in each language."""

import random
from pathlib import Path

import pytest

from grader.kinds.source.check import breaches, index_of
from grader.kinds.source.patterns import rule_for
from grader.kinds.source.rules import WORDS, Rule
from grader.kinds.source.search import Search

FILES = {"python": "m.py", "c": "m.c", "cpp": "m.cpp", "java": "M.java", "javascript": "m.js"}


def java(members):
    return f"class M {{ {members} }}"


# For each language and rule: the programs that match, and those that do not.
PROGRAMS = {
    ("python", "recursion"): (
        [
            "def f(n): return f(n - 1)",
            "def even(n): return odd(n - 1)\ndef odd(n): return even(n - 1)",
            "f = lambda n: f(n - 1)",
            "def f(n):\n    def go(k): return go(k - 1)\n    return go(n)",
            "def f(xs): return sum(map(f, xs))",
            "def f(n):\n    g = f\n    return g(n)",
            "class T:\n    def size(self): return self.size()",
            "class T:\n    def size(self): return self.left.size()",
            "class T:\n    def size(self): return sum(c.size() for c in self.children)",
            "class T:\n    def __init__(self, n): self.next = T(n - 1)",
            "class T:\n    def add(self, x):\n        self.l = T()\n        self.l.add(x)",
            "class T:\n    @staticmethod\n    def f(n): return T.f(n)",
        ],
        [
            "def f(n): return n  # f(n - 1)",
            "def f(n): return 'f(n)'",
            "def f(n): return g(n)\ndef g(n): return n\nf(f(1))",
            "def count(s): return s.count('8')",
            "import math\ndef gcd(a, b): return math.gcd(a, b)",
            "def total(xs):\n    total = 0\n    print(total)",
            "class S:\n    def __init__(self): self.a = []\n    def pop(self): return self.a.pop()",
            "class S:\n    def sum(self): return sum(self.a)",
            "class S(B):\n    def __init__(self): super().__init__()",
            "class S:\n    def count(self): return str(self.n).count('8')",
            "def f(n): return f(n)\ndef f(n): return n",
            "class N:\n    def h(self): pass\nclass T:\n    def h(self):\n"
            "        self.root = N()\n        return self.root.h()",
            "def a():\n    def go(): b()\n    go()\ndef b():\n    def go(): pass\n    go()",
        ],
    ),
    ("python", "loops"): (
        [
            "for x in y: pass",
            "while x: pass",
            "a = [x for x in y]",
            "a = sum(x for x in y)",
            "a = {x: 1 for x in y}",
            "def f(y):\n    for x in y\n        print(x)",
            "a = f'{[x for x in y]}'",
        ],
        ["# for x in y: pass", "'''while True: pass'''", "format = for_all(1)"],
    ),
    ("python", "globals"): (
        [
            "n = 0\ndef f():\n    global n\n    n += 1",
            "n = 0\ndef f():\n    global n\n    n = 1",
            "def f():\n    global n\n    n = 1",
            "seen = []\ndef f(x): seen.append(x)",
            "memo = {}\ndef f(x): memo[x] = 1",
            "n = 0\nn += 1",
            "n = 0\nn = n + 1",
            "class A:\n    n = 0\n    def f(self): A.n += 1",
        ],
        [
            "LIMIT = 3\ndef f(): return LIMIT",
            "n = 0\ndef f():\n    n = 1\n    n += 1",
            "xs = []\ndef f(xs): xs.append(1)",
            "def f():\n    n = 0\n    def g():\n        nonlocal n\n        n += 1",
            "import sys\nsys.path.append('x')",
            "class A:\n    n = 0\n    def f(self): self.n += 1",
            "if __name__ == '__main__':\n    n = int(input())\n    for i in range(n): print(i)",
        ],
    ),
    ("python", "call sorted"): (
        [
            "sorted(a)",
            "s = sorted\ns(a)",
            "from builtins import sorted as s\ns(a)",
            "list(map(sorted, a))",
            "def f(a, order=None):\n    g = sorted\n    h = g\n    return h(a)",
        ],
        [
            "# sorted(a)",
            "'sorted(a)'",
            "is_sorted(a)",
            "def f(a):\n    sorted = 1\n    print(sorted)",
        ],
    ),
    ("python", "call list.sort"): (
        ["def f(a): a.sort()", "list.sort(a)"],
        ["import np\nnp.sort(a)"],
    ),
    ("python", "call heapq.heappush"): (
        [
            "import heapq\nheapq.heappush(a, 1)",
            "import heapq as h\nh.heappush(a, 1)",
            "from heapq import heappush as push\npush(a, 1)",
            "from heapq import *\nheappush(a, 1)",
            "__import__('heapq').heappush(a, 1)",
        ],
        ["import heapq\nheapq.heappop(a)", "mine.heappush(a)"],
    ),
    ("python", "import heapq"): (
        [
            "import heapq",
            "import os, heapq as h",
            "from heapq import heappush",
            "from heapq import *",
            "def f():\n    import heapq",
            "importlib.import_module('heapq')",
        ],
        ["# import heapq", "import myheapq", "heapq = 1", "from mine import heapq"],
    ),
    ("python", "import os.path"): (
        ["from os import path", "import os\nos.path.join()"],
        ["import os"],
    ),
    ("python", "defines Stack"): (
        ["class Stack: pass", "def Stack(): pass", "Stack = lambda: 1"],
        ["Stack = 1", "Stack()", "# class Stack:"],
    ),
    ("python", "pattern $A[::-1]"): (["print(word[::-1])"], ["print(word[::1])", "'a[::-1]'"]),
    ("c", "recursion"): (
        [
            "int f(int n) { return f(n - 1); }",
            "char *f(char *s) { return f(s + 1); }",
            "int b(int); int a(int n) { return b(n); } int b(int n) { return a(n); }",
            "#define AGAIN(x) f(x - 1)\nint f(int n) { return AGAIN(n); }",
            "void each(void (*g)(void)); void f(void) { each(f); }",
        ],
        [
            "int f(int n); int f(int n) { return n; /* f(n) */ } int main() { f(f(1)); }",
            'int sum(int n) { int sum = n; printf("sum(%d)", sum); return sum; }',
            "#if 0\nint f(int n) { return f(n); }\n#else\nint f(int n) { return n; }\n#endif",
            "int size(struct s *p) { return p->size(p); }",
        ],
    ),
    ("c", "loops"): (
        [
            "void f() { for (;;); }",
            "void f() { while (1); }",
            "void f() { do g(); while (x); }",
            "#define REP(i, n) for (int i = 0; i < n; i++)\nvoid f() { REP(k, g(1, 2)) { h(); } }",
            "#define A while (1)\n#define B A\nvoid f() { B { h(); } }",
            "void f() { int x = 1\n while (x) { x--; } ",
        ],
        [
            'void f() { puts("for (;;)"); } // while (1)',
            "#define SWAP(a, b) do { t = a; a = b; b = t; } while (0)\nvoid f() { SWAP(x, y); }",
            "#define UNUSED for (;;)\nvoid f() {}",
            "void f() {\n#if 0\nfor (;;);\n#endif\n}",
        ],
    ),
    ("c", "globals"): (
        [
            "int n; void f() { n++; }",
            "static int a[9], n = 0; void f() { a[1] = 2; }",
            'int n; void f() { scanf("%d", &n); }',
            "struct p { int x; } it; void f() { it.x = 1; }",
            'char s[9]; void f() { strcpy(s, "a"); }',
            "int n; void f() { { int n; } n = 1; }",
            'const char *s = "a"; void f() { s++; }',
        ],
        [
            "const int N = 3; int f() { show(&N); return N; }",
            "int n; void f(int n) { n++; }",
            "int n; void f() { int n = 0; n++; }",
            "int n; struct p { int n; }; void f(struct p *q) { q->n = 1; }",
            "void g(int n); char *h(int n); void f() { static int k; k++; n = 1; }",
        ],
    ),
    ("c", "call qsort"): (
        [
            "void f() { qsort(a, n, 4, cmp); }",
            "#define SORT qsort\nvoid f() { SORT(a, n, 4, cmp); }",
            "void f() { void (*s)() = qsort; s(a); }",
        ],
        ["void qsort(void *); /* qsort(a) */ void f() { my_qsort(a); }"],
    ),
    ("c", "import string.h"): (
        ["#include <string.h>", '#  include "string.h"\n'],
        ["// #include <string.h>\n", "#include <strings.h>\n"],
    ),
    ("c", "defines swap"): (
        [
            "void swap(int *a) {}",
            "static int **swap(void) { return 0; }",
            "struct swap { int a; };",
        ],
        ["void swap(int *a);", "int swap;", "struct swap *p;"],
    ),
    ("c", "pattern qsort($$$)"): (["void f() { if (x) qsort(a, 1); }"], ["void f() { sort(a); }"]),
    ("c", "pattern goto $L;"): (["void f() { a: goto a; }"], ["void f() { /* goto a; */ }"]),
    ("cpp", "recursion"): (
        [
            "int f(int n, int sum = 0) { return f(n - 1); }",
            "struct N { N *l; int h() { return l->h(); } };",
            "struct N { std::unique_ptr<N> l; int h(); }; int N::h() { return l->h(); }",
            "int T::h(N *n) const { return h(n->l); }",
            "template <class T> T &f(T &n) { return f<T>(n); }",
            "int main() { std::function<int(int)> f = [&](int n) { return f(n); }; }",
            "namespace a { int f() { return a::f(); } }",
        ],
        [
            "int max(int a, int b) { return std::max(a, b); }",
            "int f(int a, int b) { return a; } int f(int a) { return f(a, 1); }",
            "class S { std::vector<int> v; int size() { return v.size(); } };",
            "class S { std::vector<S> v; int size(); }; int S::size() { return this->v.size(); }",
            "int length(std::string s) { return s.length(); }",
            "using namespace std; void sort(vector<int> &v) { sort(v.begin(), v.end()); }",
        ],
    ),
    ("cpp", "loops"): (
        ["void f() { for (auto &x : v) {} }", "void f() { while (1); }"],
        ['auto s = R"(for (;;))";', "void f() { std::for_each(a, b, g); }"],
    ),
    ("cpp", "globals"): (
        [
            "std::vector<int> v; void f() { v.push_back(1); }",
            "int a, b; void f() { int a; std::cin >> a >> b; }",
            "class A { static int n; void f() { n++; } };",
            "namespace g { int n; } void f() { g::n = 1; }",
        ],
        [
            "class A { int n; void f(); void g() { n++; } }; void A::f() { n = 1; this->n++; }",
            "const vector<int> v = {1}; int f(int a) { cout << v.size(); return a >> v[0]; }",
        ],
    ),
    ("cpp", "call std::sort"): (
        [
            "void f() { std::sort(a, b); }",
            "using namespace std; void f() { sort(a, b); }",
            "using std::sort; void f() { sort(a, b); }",
            "namespace s = std; void f() { s::sort<int *>(a, b); }",
        ],
        ["void f() { std::stable_sort(a, b); }", "void sort() {} void f() { sort(); }"],
    ),
    ("cpp", "import cmath"): (
        ["#include <cmath>\n", "#include <math.h>\n", "#include <bits/stdc++.h>\n"],
        ["#include <vector>\n"],
    ),
    ("cpp", "defines Stack::push"): (
        ["class Stack { void push() {} };", "void Stack::push(int x) {}"],
        ["class Stack { void push(); };", "void push() {}"],
    ),
    ("cpp", "pattern new $T[$N]"): (["int *p = new int[3];"], ["int *p = new int;"]),
    ("java", "recursion"): (
        [
            java("static int f(int n) { return f(n - 1); }"),
            java("static int f(int n) { return M.f(n - 1); }"),
            java("M next; int size() { return 1 + next.size(); }"),
            java("int a() { return this.b(); } int b() { return a(); }"),
            java("int h() { return getLeft().h(); } M getLeft() { return null; }"),
            java("void f(List<M> all) { all.forEach(M::f); }"),
            java("void h() {} class A extends M {} class B extends A { M m; void h() { m.h(); } }"),
            java("int f(int n) { return f(n, 1); } int f(int n, int k) { return f(n - 1, k); }"),
        ],
        [
            java("int f(int n) { return f(n, 1); } int f(int n, int k) { return k; }"),
            java("static int max(int a, int b) { return Math.max(a, b); }"),
            java("List<M> all; int size() { return all.size(); }"),
            java("String reverse() { return new StringBuilder(s).reverse().toString(); }"),
            java("public String toString() { return super.toString(); }"),
            java("int size; int size() { System.out.println(size); return size; }"),
            java("void println() { System.out.println(); }"),
            java("L all; int h() { return all.h(); } class L { int h() { return 0; } }"),
            java("String s; public boolean equals(Object o) { return s.equals(o); }"),
        ],
    ),
    ("java", "loops"): (
        [
            java(f"void f() {{ {loop} }}")
            for loop in ("for (;;);", "for (int x : a);", "do {} while (x);")
        ],
        [java('String s = """\n while (x) """; /** for (;;) */')],
    ),
    ("java", "globals"): (
        [
            java("static int n; void f() { n++; }"),
            java("static int n; void f() { M.n = 2; }"),
            java("static final List<M> all = null; void f() { all.add(this); }"),
            java("private static int[] a; void f() { a[0] += 1; }"),
        ],
        [
            java("int n; void f() { n++; this.n = 2; }"),
            java("static int n; void f(int n) { n++; }"),
            java("static final Map<M, M> ALL = null; static { ALL.put(null, null); }"),
            java("static Scanner in = new Scanner(System.in); int f() { return in.nextInt(); }"),
            java("static final BigInteger A = null; Object f() { return A.add(A); }"),
        ],
    ),
    ("java", "call Arrays.sort"): (
        [
            java("void f() { Arrays.sort(a); }"),
            java("void f() { java.util.Arrays.sort(a); }"),
            "import static java.util.Arrays.sort;" + java("void f() { sort(a); }"),
            "import static java.util.Arrays.*;" + java("void f() { sort(a); }"),
            java("void f() { all.forEach(Arrays::sort); }"),
        ],
        [java("void f() { Arrays.fill(a); sort(a); } void sort(int[] a) {}")],
    ),
    ("java", "import java.util.ArrayList"): (
        [
            "import java.util.ArrayList;" + java(""),
            "import java.util.*;" + java("ArrayList<M> all;"),
            java("Object a = new java.util.ArrayList<>();"),
        ],
        ["import java.util.*;" + java("Scanner in; // ArrayList\n"), "import java.util.List;"],
    ),
    ("java", "import ArrayList"): (
        ["import java.util.ArrayList;", "import java.util.*;" + java("ArrayList<M> all;")],
        ["import java.util.*; class ArrayList {}"],
    ),
    ("java", "defines Node"): (
        [java("class Node {}"), "record Node(int a) {}", "interface Node {}"],
        [java("Node first;")],
    ),
    ("java", "pattern System.exit($N)"): (
        [java("void f() { System.exit(1); }")],
        [java("void f() { exit(1); }")],
    ),
    ("javascript", "recursion"): (
        [
            "function f(n) { return f(n - 1) }",
            "const f = n => f(n - 1)",
            "const f = function go(n) { return go(n) }",
            "exports.f = function (n) { return exports.f(n) }",
            "class T { h() { return this.left?.h() } }",
            "const o = { f(n) { return this.f(n) } }",
            "function flat(xs) { return xs.map(flat) }",
        ],
        [
            "function max(a) { return Math.max(...a) }",
            "const reverse = s => s.split('').reverse().join('')",
            "class S { constructor() { this.a = [] } push(x) { this.a.push(x) } }",
            "function f() { return `f(${1})` }",
            "class S { #a = []; push(x) { this.#a.push(x) } }",
        ],
    ),
    ("javascript", "loops"): (
        ["for (const x of a) {}", "for (k in a) {}", "for (;;) {}", "do {} while (x)"],
        ["a.forEach(f) // for (;;)", "const r = /while (x)/; Symbol.for('a')"],
    ),
    ("javascript", "globals"): (
        [
            "let n = 0; function f() { n++ }",
            "const seen = []; const f = x => seen.push(x)",
            "n = 0; function f() { n = 1 }",
            "class A { static n = 0; f() { A.n += 1 } }",
        ],
        [
            "const N = 3; function f(n) { n += N }",
            "const xs = []; const f = xs => xs.push(1)",
            "function f() {} module.exports = { f }; exports.g = f",
            "function A() {} A.prototype.f = function () { this.n = 1 }",
            "for (let i = 0; i < 3; i++) {}",
        ],
    ),
    ("javascript", "call sort"): (
        ["a.sort()", "[...a].sort(f)", "Array.prototype.sort.call(a)", "const {sort: s} = _; s(a)"],
        ["a.sorted()", "console.log('a.sort()')", "const o = {}; console.log(o.sort)"],
    ),
    ("javascript", "call fs.readFileSync"): (
        [
            "require('fs').readFileSync(0)",
            "const f = require('node:fs'); f.readFileSync(0)",
            "const {readFileSync: read} = require('fs'); read(0)",
            "import {readFileSync as read} from 'fs'; read(0)",
            "import * as all from 'fs'; all.readFileSync(0)",
        ],
        ["require('mine').readFileSync(0)"],
    ),
    ("javascript", "import lodash"): (
        ["const _ = require('lodash')", "import _ from 'lodash'", "import 'lodash/sortBy'"],
        ["const lodash = 1 // require('lodash')"],
    ),
    ("javascript", "defines f"): (
        ["function f() {}", "const f = () => 1", "class A { f() {} }"],
        ["const f = 1", "f()"],
    ),
    ("javascript", "pattern $A == $B"): (["if (a == 1) {}"], ["if (a === 1) {}"]),
}


def matches(language, rule, code, within=""):
    files = code if isinstance(code, dict) else {FILES[language]: code}
    index = index_of({Path(name): text.encode() for name, text in files.items()}, {}, language)
    return Search(index, within).matches(Rule(*rule.split(" ", 1)))


@pytest.mark.parametrize(("language", "rule"), PROGRAMS)
def test_a_rule_matches_what_it_should_and_nothing_else(language, rule):
    matching, others = PROGRAMS[language, rule]
    missed = [code for code in matching if not matches(language, rule, code)]
    mistaken = [code for code in others if matches(language, rule, code)]
    assert (missed, mistaken) == ([], [])


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "class S:\n    def remove(self, x): self.buckets[x].remove(x)"),
        ("cpp", "struct S { vector<list<int>> b; void clear() { for (auto &x : b) x.clear(); } };"),
        ("java", java("List<List<M>> next; void add(int u) { next.get(u).add(null); }")),
        ("java", java("void put(M m) {} void put(int n) { put(new M()); }")),
    ],
)
def test_a_call_that_may_or_may_not_be_recursion_breaks_no_rule(language, code):
    index = index_of({Path(FILES[language]): code.encode()}, {}, language)
    both = (Rule("recursion"),)
    assert list(breaches(index, "", both, both, frozenset())) == []


def test_every_rule_has_programs_in_every_language():
    tried = {(language, rule.split()[0]) for language, rule in PROGRAMS}
    assert tried == {(language, kind) for language in FILES for kind in WORDS}


NARROWED = """\
import heapq, math
def count(n): return helper(n) + Box(n).get()
def helper(n):
    while n: n = math.floor(n / 10)
class Box:
    def __init__(self, n): self.all = [n for _ in "ab"]
    def get(self): return 1
    def unused(self): return sorted(self.all)
def main():
    for line in heapq.merge(): main()
"""


@pytest.mark.parametrize(
    ("within", "rule", "lines"),
    [
        ("count", "loops", [4, 6]),
        ("count", "recursion", []),
        ("count", "call sorted", []),
        ("count", "import heapq", []),
        ("count", "import math", [1]),
        ("Box", "call sorted", [8]),
        ("Box.get", "loops", []),
        ("main", "recursion", [10]),
        ("", "loops", [4, 6, 10]),
    ],
)
def test_in_narrows_a_rule_to_a_function_and_those_that_it_calls(within, rule, lines):
    assert [each.item.span.line for each in matches("python", rule, NARROWED, within)] == lines


@pytest.mark.parametrize(
    ("language", "files"),
    [
        ("python", {"m.py": "import u\ndef f(): u.g()", "u.py": "def g():\n  while 1: pass"}),
        (
            "python",
            {"m.py": "from u import g as h\ndef f(): h()", "u.py": "def g():\n  while 1: 1"},
        ),
        ("c", {"m.c": "void g(); void f() { g(); }", "u.c": "void g() {\n while (1); }"}),
        (
            "java",
            {"M.java": java("void f() { U.g(); }"), "U.java": "class U { void g() {\nfor(;;);}}"},
        ),
        (
            "javascript",
            {
                "m.js": "const u = require('./u.js'); const f = () => u.g()",
                "u.js": "exports.g = () => {\nfor(;;);}",
            },
        ),
    ],
)
def test_in_follows_calls_into_other_files(language, files):
    (match,) = matches(language, "loops", files, "f")
    assert (match.item.file.path.name, match.item.span.line) == (list(files)[1], 2)


def test_a_macro_of_several_lines_keeps_the_numbers_of_later_ones():
    code = "#define M(a, b) \\\n  g(a); \\\n  g(b)\nvoid f() {\n M(1,\n 2);\n while (1);\n}"
    assert [each.item.span.line for each in matches("c", "loops", code)] == [7]


@pytest.mark.parametrize(
    ("pattern", "languages"),
    [
        ("$A + 1", list(FILES)),
        ("while ($C) { $$$ }", ["c", "cpp", "java", "javascript"]),
        ("lambda $X: $Y", ["python"]),
        ("f(", []),
    ],
)
def test_a_pattern_is_valid_only_in_the_languages_that_can_parse_it(pattern, languages):
    assert [language for language in FILES if rule_for(pattern, language)] == languages


@pytest.mark.parametrize("language", FILES)
def test_no_damaged_program_breaks_a_rule_check(language):
    chance = random.Random(20)
    keys = [key for key in PROGRAMS if key[0] == language]
    programs = [code for key in keys for group in PROGRAMS[key] for code in group]
    for _ in range(60):
        code = "\n".join(chance.sample(programs, 4))
        for _ in range(chance.randrange(6)):
            at = chance.randrange(len(code))
            code = (
                code[:at] + chance.choice(["", *"(){}.;é\0\"'#"]) + code[at + chance.randrange(5) :]
            )
        index = index_of({Path(FILES[language]): code.encode() + b"\xff"}, {}, language)
        for _, rule in keys:
            found = Search(index, chance.choice(["", "f"])).matches(Rule(*rule.split(" ", 1)))
            assert all(1 <= each.item.span.line <= code.count("\n") + 1 for each in found)
