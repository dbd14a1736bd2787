def digit_sum(n):
    """
    >>> digit_sum(409)
    13
    """
    return sum(map(int, str(n)))


def digit_count(n):
    """
    >>> digit_count(409)
    3
    >>> digit_count(0)
    1
    """
    return len(str(n))
