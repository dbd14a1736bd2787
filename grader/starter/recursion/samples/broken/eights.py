def count_eights(n):
    return (n % 10 == 8) + count_eights(n // 10)
