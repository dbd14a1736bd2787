"""A sample mistake: it fails each case for another cause."""

import sys


def main(cause):
    if cause == "index":
        [][0]
    if cause == "key":
        {}[0]
    if cause == "division":
        1 // 0
    if cause == "none":
        None.size
    if cause == "number":
        int("x")
    if cause == "unpack":
        a, b = [1]
    if cause == "name":
        undefined
    if cause == "member":
        "".size
    if cause == "type":
        1 + ""
    if cause == "recursion":
        main(cause)
    if cause == "overflow":
        2.0**9999
    if cause == "input":
        input()
    if cause == "file":
        open("absent.txt")
    if cause == "module":
        import absent_module
    if cause == "assertion":
        assert False
    if cause == "exception":
        raise RuntimeError("sample")
    if cause == "status":
        sys.exit(5)
    print("ok")


main(sys.argv[1])
