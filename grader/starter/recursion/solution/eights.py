def count_eights(n):
    if n == 0:
        return 0
    return (n % 10 == 8) + count_eights(n // 10)
