/* A right solution, with the right hand on the wall. */
#include <stdio.h>
#include <string.h>

int main(void) {
    char sight[16];
    int just_entered = 0;
    while (scanf("%15s", sight) == 1 && strcmp(sight, "done") != 0) {
        int goes = !just_entered && strcmp(sight, "door") == 0;
        puts(just_entered ? "right" : goes ? "go" : "left");
        just_entered = goes;
    }
    return 0;
}
