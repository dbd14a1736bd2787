/* This library is preloaded into a program that was built with AddressSanitizer. When the program
 * ends, it lists the blocks that are not freed and that no pointer leads to.
 *
 * LeakSanitizer cannot do this job. It needs ptrace, which the sandbox refuses in many containers.
 * It also misses a leak whenever a function that has returned left a pointer on the stack. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

/* These are weak, because a shell that starts the program gets this library too. */
#define ASAN __attribute__((weak))
ASAN int __sanitizer_install_malloc_and_free_hooks(void (*)(void *, size_t), void (*)(void *));
ASAN int __sanitizer_get_ownership(void *);
ASAN size_t __sanitizer_get_allocated_size(void *);
ASAN void __sanitizer_symbolize_pc(void *, const char *, char *, size_t);
ASAN size_t __asan_get_alloc_stack(void *, void **, size_t, int *);
ASAN int __asan_address_is_poisoned(void *);
ASAN void *__asan_get_current_fake_stack(void);
ASAN void *__asan_addr_is_in_fake_stack(void *, void *, char **, char **);

enum { MOST_BLOCKS = 1 << 27, DEPTH = 16, MOST_SITES = 200 };

static char **blocks, **reached, *is_reached; /* Some of `blocks` may have been freed since. */
static size_t count, reached_count, next_tidy = 1 << 16;
static char *live_stack; /* where the stack ended when exit was called, if it was */
static pid_t owner;
static int out; /* a copy of stderr, which the program may close */
static char lock;
static __thread int is_busy __attribute__((tls_model("initial-exec")));
static struct site { void *trace[DEPTH]; size_t bytes; } sites[MOST_SITES];

static int by_address(const void *a, const void *b) {
    return (*(char **)a > *(char **)b) - (*(char **)a < *(char **)b);
}

/* Sorts the blocks, and drops those that are freed or listed twice. */
static void tidy(void) {
    size_t live = 0;
    for (size_t i = 0; i < count; i++)
        if (__sanitizer_get_ownership(blocks[i])) blocks[live++] = blocks[i];
    qsort(blocks, live, sizeof *blocks, by_address);
    count = 0;
    for (size_t i = 0; i < live; i++)
        if (!count || blocks[i] != blocks[count - 1]) blocks[count++] = blocks[i];
    if (count * 4 > next_tidy) next_tidy = count * 4;
}

static void enter(void) {
    is_busy = 1;
    while (__atomic_test_and_set(&lock, __ATOMIC_ACQUIRE)) sched_yield();
}

static void leave(void) {
    __atomic_clear(&lock, __ATOMIC_RELEASE);
    is_busy = 0;
}

static void on_malloc(void *block, size_t size) {
    if (is_busy || !owner) return;
    enter();
    if (count == next_tidy) tidy();
    if (count < MOST_BLOCKS) blocks[count++] = block;
    leave();
}

static void on_free(void *block) {}

static void on_fork(void) { owner = 0; } /* A child need not free what its parent allocated. */

/* Marks each block that a word of this memory points into. */
static void scan(char *start, char *end) {
    for (char **word = (char **)(((uintptr_t)start + 7) & ~7ul); (char *)(word + 1) <= end; word++) {
        if (!count || *word < blocks[0]) continue;
        size_t low = 0, high = count;
        while (high - low > 1) {
            size_t middle = (low + high) / 2;
            if (blocks[middle] <= *word) low = middle; else high = middle;
        }
        if (is_reached[low] || !__sanitizer_get_ownership(blocks[low])) continue;
        if (*word > blocks[low] + __sanitizer_get_allocated_size(blocks[low])) continue;
        if (__asan_address_is_poisoned(word)) continue; /* The variable's block has ended. */
        is_reached[low] = 1;
        reached[reached_count++] = blocks[low];
    }
}

static int scan_globals(struct dl_phdr_info *file, size_t size, void *unused) {
    if (strstr(file->dlpi_name, "san.so")) return 0;
    for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum; part++) {
        char *start = part->p_type == PT_TLS ? file->dlpi_tls_data : NULL;
        if (part->p_type == PT_LOAD && part->p_flags & PF_W) start = (char *)file->dlpi_addr + part->p_vaddr;
        if (start) scan(start, start + part->p_memsz);
    }
    return 0;
}

static void scan_stack(void) {
    pthread_attr_t thread;
    void *bottom;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &thread) || pthread_attr_getstack(&thread, &bottom, &size)) abort();
    char *top = (char *)bottom + size, *start, *end;
    scan(live_stack, top);
    /* To notice a use after return, the sanitizer keeps some local variables off the stack. */
    for (char **word = (char **)live_stack; (char *)word < top; word++)
        if (__asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), *word, &start, &end)) scan(start, end);
}

static void count_leak(char *block) {
    struct site leak = {{0}}, *site = sites, *similar = sites;
    Dl_info caller;
    int thread;
    __asan_get_alloc_stack(block, leak.trace, DEPTH, &thread);
    for (; site < sites + MOST_SITES && site->bytes; site++) {
        if (site->trace[1] == leak.trace[1]) similar = site;
        if (!memcmp(site->trace, leak.trace, sizeof leak.trace)) break;
    }
    if (site == sites + MOST_SITES) site = similar;
    if (!site->bytes) {
        /* The dynamic linker keeps the blocks of finished threads, for new ones. */
        if (dladdr(leak.trace[1], &caller) && caller.dli_fbase == (void *)getauxval(AT_BASE)) return;
        *site = leak;
    }
    site->bytes += __sanitizer_get_allocated_size(block);
}

static void *reserve(size_t size) {
    return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

__attribute__((constructor)) static void start(void) {
    if (!__asan_get_alloc_stack || (blocks = reserve(17ul * MOST_BLOCKS)) == MAP_FAILED) return;
    reached = blocks + MOST_BLOCKS;
    is_reached = (char *)(reached + MOST_BLOCKS);
    pthread_atfork(NULL, NULL, on_fork);
    if (!__sanitizer_install_malloc_and_free_hooks(on_malloc, on_free)) return;
    out = fcntl(2, F_DUPFD_CLOEXEC, 50);
    owner = getpid();
}

/* The C library does not come through here when main returns. */
void exit(int status) {
    void *volatile below_registers = NULL;
    __builtin_unwind_init(); /* This puts the caller's registers on the stack. */
    live_stack = (char *)&below_registers;
    ((void (*)(int))dlsym(RTLD_NEXT, "exit"))(status);
    __builtin_unreachable();
}

__attribute__((destructor)) static void report(void) {
    if (owner != getpid()) return;
    enter();
    tidy();
    dl_iterate_phdr(scan_globals, NULL);
    if (live_stack) scan_stack();
    for (size_t i = 0; i < reached_count; i++)
        if (__sanitizer_get_ownership(reached[i]))
            scan(reached[i], reached[i] + __sanitizer_get_allocated_size(reached[i]));
    for (size_t i = 0; i < count; i++)
        if (!is_reached[i] && __sanitizer_get_ownership(blocks[i])) count_leak(blocks[i]);
    for (struct site *site = sites; site < sites + MOST_SITES && site->bytes; site++) {
        dprintf(out, "\n==memcheck: leak of %zu\n", site->bytes);
        for (void **pc = site->trace; pc < site->trace + DEPTH && *pc; pc++) {
            char place[1000];
            __sanitizer_symbolize_pc(*pc, "%s:%l", place, sizeof place);
            dprintf(out, " at %s\n", place);
        }
    }
    dprintf(out, "\n==memcheck: finished\n");
    owner = 0;
    leave();
}
