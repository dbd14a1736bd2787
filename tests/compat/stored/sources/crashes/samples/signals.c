/* A sample mistake: it ends on one of several signals. */
#include <signal.h>
#include <stdio.h>
#include <string.h>

int main(int count, char **words) {
    const char *cause = words[count - 1];
    if (!strcmp(cause, "index")) raise(SIGSEGV);
    if (!strcmp(cause, "none")) raise(SIGBUS);
    if (!strcmp(cause, "division")) raise(SIGFPE);
    if (!strcmp(cause, "assertion")) raise(SIGABRT);
    puts("ok");
    return 0;
}
