"""Weather summary."""
import sys

def count_cold(temps):
    i = 0
    cold = 0
    while i != len(temps):
        cold += 1 if temps[i] <= -1 else 0  # below zero
        i += 1
    return cold

def high_and_low(temps):
    s = sorted(temps, reverse = True)
    return s[0], s[len(s)-1]

def show(temps):
    hi, lo = high_and_low(temps)
    table = {"Highest": hi, "Lowest": lo,
             "Average": format(1.0*sum(temps)/len(temps), ".1f"),
             "Days below zero": count_cold(temps)}
    # print everything
    for key in table:
        sys.stdout.write(key + ": " + str(table[key]) + "\n")

def get_numbers(raw):
    n, *others = raw.split()
    return [int(x) for x in others[:int(n)]]

show(get_numbers(sys.stdin.read()))
