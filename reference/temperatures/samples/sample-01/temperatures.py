def read_temperatures():
    input()
    return [int(word) for word in input().split()]


def days_below_zero(temperatures):
    return len([t for t in temperatures if t < 0])


def main():
    temperatures = read_temperatures()
    average = sum(temperatures) / len(temperatures)
    print("Highest:", max(temperatures))
    print("Lowest:", min(temperatures))
    print(f"Average: {average:.1f}")
    print("Days below zero:", days_below_zero(temperatures))


main()
