"""A sample mistake: stops early."""

import sys


def describe(n):
    return {"n": n, "half": n / 2, "digits": list(str(n)), "more": (n > 5, None, b"x", {n})}


def greet(name):
    sys.exit(0)


def talk():
    name = input("Name: ")
    print("Hello,", name)


def guess():
    low, high = 1, 8
    while True:
        middle = (low + high) // 2
        print(middle, flush=True)
        reply = input()
        if reply:
            return
        low, high = (middle + 1, high) if reply == "higher" else (low, middle - 1)


def split():
    n = int(input())


def save():
    n = int(open("in.txt").read())
    with open("out.txt", "w") as out:
        pass


def refuse():
    open("log.txt", "w").write("refused")
    print("no")
    print("bad input", file=sys.stderr)
    sys.exit(4)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
