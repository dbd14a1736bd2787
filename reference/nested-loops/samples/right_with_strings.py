"""A right solution, which tries itself out at the end."""


def rectangleOfStars(rows, columns):
    print(("*" * columns + "\n") * rows, end="")


def row(i, length):
    print("".join(f"{i} {j} {i * j}\n" for j in range(length)), end="")


def products(rows, columns):
    for i in range(rows):
        row(i, columns)


def triangleOfProducts(rows):
    for i in range(rows):
        row(i, i + 1)


rectangleOfStars(2, 3)
