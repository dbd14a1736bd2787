/* This header lets a call in C report its value. It includes no standard header, because a
   student may have been asked to write a function that one of them declares. */
#pragma GCC system_header

#ifdef __cplusplus
extern "C" {
#endif
extern int grader_catches;
int grader_start(void);
void grader_calling(void);
void grader_returned(void);
void grader_end(void);
void grader_open(const char *kind);
void grader_close(void);
void grader_text(const char *kind, const char *text, long length);
void grader_scalar(int type, const void *at);
void grader_array(int type, const void *at, int depth, const long *sizes);
#ifdef __cplusplus
}
#endif

/* Each number type has a code, by which caller.c reads it, and a format. */
#define GRADER_NUMBERS(X) \
    X(1, signed char, "int", "%d") X(2, unsigned char, "int", "%d") \
    X(3, short, "int", "%d") X(4, unsigned short, "int", "%d") \
    X(5, int, "int", "%d") X(6, unsigned, "int", "%u") \
    X(7, long, "int", "%ld") X(8, unsigned long, "int", "%lu") \
    X(9, long long, "int", "%lld") X(10, unsigned long long, "int", "%llu") \
    X(11, float, "float32", "%.17g") X(12, double, "float", "%.17g") \
    X(13, long double, "float", "%.21Lg")
enum { GRADER_VOID = 20, GRADER_BOOL, GRADER_CHAR, GRADER_TEXT, GRADER_POINTER, GRADER_OTHER };

#ifndef __cplusplus
#define GRADER_CODE(code, type, kind, format) type: code,
#define GRADER_TYPE(T) _Generic(*(T *)0, GRADER_NUMBERS(GRADER_CODE) \
    _Bool: GRADER_BOOL, char: GRADER_CHAR, char *: GRADER_TEXT, const char *: GRADER_TEXT, \
    default: __builtin_classify_type(*(T *)0) == 5 ? GRADER_POINTER : GRADER_OTHER)
/* Only an array changes its type after a comma. */
#define GRADER_IS_ARRAY(T) !__builtin_types_compatible_p(T, __typeof__((void)0, *(T *)0))
#define GRADER_ITEM(T) __typeof__(*__builtin_choose_expr(GRADER_IS_ARRAY(T), *(T *)0, (T *)0))
#define GRADER_IS_VOID(call) __builtin_types_compatible_p(__typeof__ call, void)
#define GRADER_VALUE(call) __builtin_choose_expr(GRADER_IS_VOID(call), ((void)call, 0), call)

#define GRADER_CALL(call) grader_calling(); __extension__ ({ \
    typedef __typeof__(GRADER_VALUE(call)) grader_0; \
    typedef GRADER_ITEM(grader_0) grader_1; \
    typedef GRADER_ITEM(grader_1) grader_2; \
    typedef GRADER_ITEM(grader_2) grader_3; \
    long grader_sizes[] = {sizeof(grader_0), sizeof(grader_1), sizeof(grader_2), sizeof(grader_3)}; \
    int grader_depth = GRADER_IS_ARRAY(grader_0) + GRADER_IS_ARRAY(grader_1) + GRADER_IS_ARRAY(grader_2); \
    __auto_type grader_value = GRADER_VALUE(call); \
    grader_returned(); \
    grader_array(GRADER_IS_VOID(call) ? GRADER_VOID : GRADER_TYPE(grader_3), \
        __builtin_choose_expr(GRADER_IS_ARRAY(grader_0), grader_value, &grader_value), \
        grader_depth, grader_sizes); \
    grader_end(); \
})
#endif
