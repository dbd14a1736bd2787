n = int(input())
t = input().split()
a = 0
b = 1000
s = 0
c = 0
for i in range(n):
    x = int(t[i])
    if x > a:
        a = x
    if x < b:
        b = x
    if x < 0:
        c = c + 1
    s = s + x
print("Highest:", a)
print("Lowest:", b)
print("Average:", round(s / n, 1))
print("Days below zero:", c)
