def count_eights(n):
    found = 0
    while n > 0:
        if n % 10 == 8:
            found += 1
        n //= 10
    return found
