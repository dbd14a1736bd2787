def twice(n):
    return 100 // n


if __name__ == "__main__":
    print("twice", twice(int(input())))
