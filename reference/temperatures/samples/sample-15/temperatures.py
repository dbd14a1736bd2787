amount = int(input())
text = input()
temps = []
for piece in text.split():
    temps = temps + [int(piece)]

minus = 0
plus = 0
for temp in temps:
    if temp < 0:
        minus += 1
    else
        plus += 1

print('Highest:', max(temps))
print('Lowest:', min(temps))
print('Average:', round(sum(temps) / amount, 1))
print('Days below zero:', minus)
