/* This header is put before each source of a C or C++ program. See __init__.py for the protocol.
   It includes no other, since that could change the meaning of the program's own names. */
#ifndef GRADER_PROBE
#define GRADER_PROBE
#define GRADER_TEXT(word) #word
#define GRADER_PREFIX(prefix) GRADER_TEXT(prefix)
#define GRADER_LIBC(name) __asm__(GRADER_PREFIX(__USER_LABEL_PREFIX__) name)
#define GRADER_SHARED __attribute__((weak))

#ifdef __cplusplus
extern "C" {
#endif
char *grader_getenv(const char *) GRADER_LIBC("getenv");
long grader_atol(const char *) GRADER_LIBC("atol");
void *grader_fopen(const char *, const char *) GRADER_LIBC("fopen");
int grader_fprintf(void *, const char *, ...) GRADER_LIBC("fprintf");
int grader_fflush(void *) GRADER_LIBC("fflush");
void grader_exit(int) GRADER_LIBC("_exit");

enum { GRADER_SITES = 4096, GRADER_LONGEST_WINDOW = 1 << 23 };
GRADER_SHARED long grader_edit = -1;
GRADER_SHARED long grader_most_steps = 0;
GRADER_SHARED long grader_steps = 0;
GRADER_SHARED long grader_window = 64;
GRADER_SHARED long grader_counts[GRADER_SITES] = {0};
GRADER_SHARED char grader_reached[GRADER_SITES] = {0};
GRADER_SHARED void *grader_trace = 0;

GRADER_SHARED void grader_watch(int site) {
    if (!grader_reached[site]) {
        grader_reached[site] = 1;
        grader_fprintf(grader_trace, "reached\t\t%d\n", site);
        grader_fflush(grader_trace);
    }
    grader_counts[site]++;
    if (grader_steps < grader_window) return;
    grader_fprintf(grader_trace, "window\t%ld\n", grader_steps);
    for (site = 0; site < GRADER_SITES; site++) {
        if (grader_counts[site]) grader_fprintf(grader_trace, "ran\t\t%d\t%ld\n", site, grader_counts[site]);
        grader_counts[site] = 0;
    }
    grader_fflush(grader_trace);
    grader_steps = 0;
    if (grader_window < GRADER_LONGEST_WINDOW) grader_window *= 2;
}

GRADER_SHARED int grader_at(int site) {
    if (grader_edit < 0) {
        grader_edit = grader_atol(grader_getenv("GRADER_EDIT"));
        grader_most_steps = grader_atol(grader_getenv("GRADER_STEPS"));
        if (!grader_most_steps) grader_trace = grader_fopen(".grader-probe/trace", "wb");
    }
    grader_steps++;
    if (grader_trace) grader_watch(site);
    else if (grader_steps > grader_most_steps) grader_exit(113);
    return 1;
}
#ifdef __cplusplus
}
#endif
#endif
