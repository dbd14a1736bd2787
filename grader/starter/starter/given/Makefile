vowels: main.c vowels.c vowels.h
	$(CC) -o vowels main.c vowels.c
