#include <stdio.h>
#include <stdlib.h>

typedef struct Node {
    int value;
    struct Node *next;
} Node;

Node *insert(Node *list, int value) {
    if (list->value < value) {
        list->next = insert(list->next, value);
        return list;
    }
    Node *node = malloc(sizeof(Node));
    node->value = value;
    node->next = list;
    return node;
}

void free_list(Node *list) {
    if (list != NULL) {
        free_list(list->next);
        free(list);
    }
}

int main(void) {
    Node *list = NULL;
    int value;
    while (scanf("%d", &value) == 1) {
        list = insert(list, value);
    }
    for (Node *at = list; at != NULL; at = at->next) {
        printf("%d\n", at->value);
    }
    free_list(list);
    return 0;
}
