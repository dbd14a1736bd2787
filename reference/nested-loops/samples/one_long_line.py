"""A sample mistake: no row is ended."""


def rectangleOfStars(rows: int, columns: int) -> None:
    for _row in range(rows):
        for _column in range(columns):
            print("*", end="")


def products(rows: int, columns: int) -> None:
    for i in range(rows):
        for j in range(columns):
            print(i, j, i * j)


def triangleOfProducts(rows: int) -> None:
    for i in range(rows):
        for j in range(i + 1):
            print(i, j, i * j)
