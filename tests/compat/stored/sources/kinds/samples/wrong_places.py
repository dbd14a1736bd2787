"""A sample mistake: wrong places."""

import sys


def describe(n):
    print(n)


def greet(name):
    return "Hello, " + name


def talk():
    name = input("Name: ")
    print("Hello,", name)
    age = int(input("Age: "))
    print("Next year:", age + 1)


def guess():
    low, high = 1, 8
    while True:
        middle = (low + high) // 2
        print(middle, flush=True)
        reply = input()
        if reply == "yes":
            return
        low, high = (middle + 1, high) if reply == "higher" else (low, middle - 1)


def split():
    n = int(input())
    print(1, n - 1)


def save():
    n = int(open("in.txt").read())
    print(2, n - 2)


def refuse():
    open("log.txt", "w").write("refused")
    print("no")
    print("bad input")
    sys.exit(3)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
