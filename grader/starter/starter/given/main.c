#include <stdio.h>

#include "vowels.h"

int main(int argc, char **argv) {
    printf("%d\n", count_vowels(argv[argc - 1]));
    return 0;
}
