// This header lets a call in C++ report its value. It knows containers by their members, so that
// it need not include their headers.
#pragma GCC system_header
#include <type_traits>
#include "caller.h"

void grader_flush();
void grader_raised();

namespace grader_driver {
// Of the overloads that fit a value, the one of the highest rank is used.
template <int N> struct Rank : Rank<N - 1> {};
template <> struct Rank<0> {};
template <bool B> using If = typename std::enable_if<B>::type;
template <class T> void put(const T &value);

template <class T> void items(const char *kind, const T &value) {
    grader_open(kind);
    for (const auto &item : value) grader_driver::put(item);
    grader_close();
}

#define GRADER_PUT(code, type, ...) template <class T> If<std::is_same<T, type>::value> \
    write(const T &value, Rank<9>) { grader_scalar(code, &value); }
GRADER_NUMBERS(GRADER_PUT)
GRADER_PUT(GRADER_BOOL, bool, )
GRADER_PUT(GRADER_CHAR, char, )
GRADER_PUT(GRADER_TEXT, char *, )
GRADER_PUT(GRADER_TEXT, const char *, )

template <class T> If<std::is_enum<T>::value> write(const T &value, Rank<9>) {
    put(static_cast<long long>(value));
}
template <class T> If<std::is_same<typename T::traits_type::char_type, char>::value>
write(const T &value, Rank<8>, decltype(value.data()) = nullptr) {
    grader_text("str", value.data(), value.size());
}
template <unsigned long N> void write(const char (&value)[N], Rank<8>) {
    long size = N;
    grader_array(GRADER_CHAR, value, 1, &size);
}
template <class T, unsigned long N> void write(const T (&value)[N], Rank<7>) { items("list", value); }
template <class T, class = typename T::mapped_type, class = typename T::allocator_type>
void write(const T &value, Rank<7>) { items("dict", value); }
template <class T, class = typename T::key_type, class = typename T::allocator_type>
void write(const T &value, Rank<6>) { items("set", value); }
template <class T> auto write(const T &value, Rank<5>) -> decltype(void(value.begin() != value.end())) {
    items("list", value);
}
template <class T, class = typename T::first_type> void write(const T &value, Rank<4>) {
    grader_open("tuple");
    put(value.first);
    put(value.second);
    grader_close();
}
template <class T> auto write(const T &value, Rank<3>) -> decltype(void(value.has_value()), void(*value)) {
    value.has_value() ? put(*value) : grader_text("None", "None", -1);
}
// An item of a vector<bool> is an object that stands for one bit.
template <class T> auto write(const T &value, Rank<2>) -> decltype(T(value).flip(), void(!value)) {
    put(static_cast<bool>(value));
}
template <class T> If<std::is_pointer<T>::value || std::is_same<T, decltype(nullptr)>::value>
write(const T &value, Rank<1>) {
    value == nullptr ? grader_text("None", "None", -1) : grader_text("other", "a pointer", -1);
}
template <class T> void write(const T &, Rank<0>) { grader_scalar(GRADER_OTHER, nullptr); }
template <class T> void put(const T &value) { grader_driver::write(value, Rank<9>()); }

// The comma is overloaded for every value. After a void call, the built-in one is used.
struct Nothing {};
template <class T> int operator,(const T &value, Nothing) {
    grader_returned();
    grader_driver::put(value);
    return 0;
}
inline void finish(int) {}
inline void finish(Nothing) { grader_returned(); grader_scalar(GRADER_VOID, nullptr); }
}

// An exception that nobody expects is not caught, so that the sanitizers can find its line.
#define GRADER_CALL(call) grader_flush(); grader_calling(); \
    if (!grader_catches) grader_driver::finish((call, grader_driver::Nothing())); \
    else try { grader_driver::finish((call, grader_driver::Nothing())); } catch (...) { grader_raised(); } \
    grader_end()
