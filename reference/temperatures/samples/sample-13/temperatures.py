def biggest(temperatures):
    result = 0
    for t in temperatures:
        if t > result:
            result = t
    return result

def smallest(temperatures):
    result = 0
    for t in temperatures:
        if t < result:
            result = t
    return result

days = int(input())
temperatures = [int(t) for t in input().split()]
print("Highest:", biggest(temperatures))
print("Lowest:", smallest(temperatures))
print("Average:", "{:.1f}".format(sum(temperatures) / days))
print("Days below zero:", [t < 0 for t in temperatures].count(True))
