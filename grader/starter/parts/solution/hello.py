print("Hello,", input())
