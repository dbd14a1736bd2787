count = int(input())
readings = [int(r) for r in input().split(" ")]
readings.sort()
frost = 0
for r in readings
    if r < 0:
        frost = frost + 1
print("Highest: " + str(readings[-1]))
print("Lowest: " + str(readings[0]))
print("Average: " + str(round(sum(readings) / count, 1)))
print("Days below zero: " + str(frost))
