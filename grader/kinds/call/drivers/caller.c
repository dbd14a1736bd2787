/* This driver writes the report of a call in C or C++. It knows no answer.
   It uses few functions of the library, since a student's own may have replaced them. */
#pragma GCC system_header
#include <stdio.h>
#include <stdlib.h>
#include "caller.h"

int grader_catches;
static FILE *report;
static int has_sibling = 0;

static void stage(const char *name, const char *rest) {
    rewind(report);
    fprintf(report, "{\"stage\":\"%s\"%s", name, rest);
    fflush(report);
}

int grader_start(void) {
    int number = 0;
    FILE *request = fopen(".grader/request", "r");
    report = fopen(".grader/report.json", "w");
    if (!request || !report || fscanf(request, "%d %d", &number, &grader_catches) != 2) abort();
    fclose(request);
    stage("setup", "}");
    return number;
}

/* Each report is longer than the one before, so it overwrites all of that one. */
void grader_calling(void) {
    fputs("\036call\036", stdout);
    fflush(stdout);
    stage("calling", "}");
}

void grader_returned(void) { stage("returned", ",\"value\":"); }

void grader_end(void) {
    fputs("}", report);
    fflush(report);
    exit(0);
}

static void quoted(const char *text, long length) {
    long i;
    fputc('"', report);
    for (i = 0; length < 0 ? text[i] : i < length; i++) {
        unsigned char c = (unsigned char)text[i];
        fprintf(report, c < 32 || c == '"' || c == '\\' ? "\\u%04x" : "%c", c);
    }
    fputc('"', report);
}

static void begin(const char *kind) {
    fprintf(report, "%s[\"%s\",", has_sibling ? "," : "", kind);
    has_sibling = 1;
}

void grader_open(const char *kind) { begin(kind); fputs("\"\",[", report); has_sibling = 0; }

void grader_close(void) { fputs("]]", report); has_sibling = 1; }

void grader_text(const char *kind, const char *text, long length) {
    begin(kind);
    quoted(text, length);
    fputc(']', report);
}

#define GRADER_PRINT(code, type, kind, format) \
    case code: begin(kind); fprintf(report, "\"" format "\"]", *(const type *)at); return;

void grader_scalar(int type, const void *at) {
    switch (type) {
        GRADER_NUMBERS(GRADER_PRINT)
        case GRADER_VOID: grader_text("None", "void", -1); return;
        case GRADER_BOOL: grader_text("bool", *(const char *)at ? "True" : "False", -1); return;
        case GRADER_CHAR: grader_text("str", (const char *)at, 1); return;
        case GRADER_OTHER: grader_text("other", "an object", -1); return;
    }
    if (!*(void *const *)at) grader_text("None", "None", -1);
    else if (type == GRADER_TEXT) grader_text("str", *(char *const *)at, -1);
    else grader_text("other", "a pointer", -1);
}

void grader_array(int type, const void *at, int depth, const long *sizes) {
    const char *bytes = (const char *)at;
    long i = 0;
    if (!depth) {
        grader_scalar(type, at);
    } else if (depth == 1 && type == GRADER_CHAR) {
        while (i < sizes[0] && bytes[i]) i++;
        grader_text("str", bytes, i);
    } else {
        grader_open("list");
        for (; i < sizes[0]; i += sizes[1]) grader_array(type, bytes + i, depth - 1, sizes + 1);
        grader_close();
    }
}
