def digit_sum(n)
    return sum(map(int, str(n)))


def digit_count(n):
    return len(str(n))
