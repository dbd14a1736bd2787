#include "vowels.h"

int count_vowels(const char *word) {
    return -1; /* Write your code here. */
}
