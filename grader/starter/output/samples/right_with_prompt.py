# A sample submission that is right.
number = int(input("Number? "))
print("The absolute value is", abs(number))
