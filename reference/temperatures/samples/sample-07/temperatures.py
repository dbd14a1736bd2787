def average(numbers):
    return sum(numbers) / len(numbers)

def is_freezing(degrees)
    return degrees < 0

input()
data = [int(x) for x in input().split()]
print("Highest: {}".format(max(data)))
print("Lowest: {}".format(min(data)))
print("Average: {:.1f}".format(average(data)))
print("Days below zero: {}".format(len(list(filter(is_freezing, data)))))
