"""A sample that fails the same cases as signals.c, but one for another cause."""

import sys


def main(cause):
    if cause == "index":
        {}[0]
    if cause == "none":
        None.size
    if cause == "division":
        1 // 0
    if cause == "assertion":
        import os; os.abort()
    print("ok")


main(sys.argv[1])
