#include <string.h>

#include "vowels.h"

int count_vowels(const char *word) {
    int count = 0;
    for (; *word; word++) count += strchr("aeiouAEIOU", *word) != NULL;
    return count
}
