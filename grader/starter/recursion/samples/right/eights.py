def count_eights(n, found=0):
    # No "while" is needed: each call looks at one digit.
    if n == 0:
        return found
    if n % 10 == 8:
        found += 1
    return count_eights(n // 10, found)
