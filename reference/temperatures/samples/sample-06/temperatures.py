number_of_days = int(input("How many days? "))
line = input("Temperatures: ")
warmest = 0
total = 0
below = 0
everything = []
for word in line.split():
    everything.append(int(word))
    total += int(word)
    if int(word) > warmest:
        warmest = int(word)
    if word.startswith("-"):
        below += 1
print("Highest:", warmest)
print("Lowest:", min(everything))
print("Average: %.1f" % (total / number_of_days))
print("Days below zero:", below)
