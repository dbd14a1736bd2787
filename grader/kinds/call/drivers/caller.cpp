// This part of the C++ driver reports the class of an exception, and all its base classes.
#pragma GCC system_header
#include <cxxabi.h>
#include <exception>
#include <typeinfo>
#include "caller.c"

void grader_flush();

// GCC and clang describe a class in one of these two ways, as the Itanium C++ ABI says.
struct OneBase { void *table; const char *name; const std::type_info *base; };
struct Base { const std::type_info *type; long flags; };
struct ManyBases { void *table; const char *name; unsigned flags, count; Base bases[1]; };
struct First {};
struct Second {};
struct WithOne : First {};
struct WithMany : First, Second {};

static void classes(const std::type_info &type) {
    const std::type_info &one = typeid(WithOne), &many = typeid(WithMany);
    const char *name = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
    quoted(name ? name : type.name(), -1);
    if (typeid(type) == typeid(one)) {
        fputc(',', report);
        classes(*reinterpret_cast<const OneBase &>(type).base);
    } else if (typeid(type) == typeid(many)) {
        const ManyBases &all = reinterpret_cast<const ManyBases &>(type);
        for (const Base *base = all.bases; base < all.bases + all.count; base++) {
            fputc(',', report);
            classes(*base->type);
        }
    }
}

void grader_raised() {
    stage("calling", ",\"raised\":[");
    classes(*abi::__cxa_current_exception_type());
    fputs("]}", report);
    grader_flush();
    fflush(nullptr);
    std::terminate();
}
