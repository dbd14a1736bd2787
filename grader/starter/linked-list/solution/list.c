#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

static void insert(struct node **place, int value) {
    while (*place && (*place)->value < value) place = &(*place)->next;
    struct node *added = malloc(sizeof *added);
    if (!added) exit(1);
    *added = (struct node){value, *place};
    *place = added;
}

int main(void) {
    struct node *head = NULL;
    for (int value; scanf("%d", &value) == 1;) insert(&head, value);
    while (head) {
        struct node *next = head->next;
        printf("%d\n", head->value);
        free(head);
        head = next;
    }
    return 0;
}
