"""A sample mistake: i and j start at 1."""


def rectangleOfStars(rows: int, columns: int) -> None:
    for _row in range(rows):
        for _column in range(columns):
            print("*", end="")
        print()


def products(rows: int, columns: int) -> None:
    for i in range(1, rows + 1):
        for j in range(1, columns + 1):
            print(i, j, i * j)


def triangleOfProducts(rows: int) -> None:
    for i in range(rows):
        for j in range(i + 1):
            print(i, j, i * j)
