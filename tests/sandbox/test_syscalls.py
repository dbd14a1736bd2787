"""This module tests the numbers of system calls, and the filter's check of the processor."""

import os
import shutil
import subprocess

import pytest
from harness import need, unavailable

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("confinable")]


def test_a_32_bit_system_call_is_stopped_by_the_filter(work):
    need("gcc")
    if os.uname().machine != "x86_64":
        unavailable("this is not an x86-64 machine")
    get_pid = 'int main() { __asm__ volatile ("int $0x80" : : "a"(20)); }'
    case = work.case(get_pid, "a.c", stdout="")
    assert case.verdict == "crashed"
    # A kernel without 32-bit calls would crash it too, but with SIGSEGV.
    assert "SIGSYS" in case.findings[0].message


def test_the_numbers_of_system_calls_are_the_kernels():
    from grader.sandbox.linux.syscalls import NUMBERS, TABLE

    need("gcc")

    def numbers(header):
        wants = "".join(f"#define __ARCH_WANT_{x}\n" for x in ("SET_GET_RLIMIT", "SYS_CLONE3"))
        source = f"{wants}#define __ARCH_WANT_MEMFD_SECRET\n#include <{header}>\n"
        source += " ".join(f"__NR_{name}" for name in TABLE)
        command = [shutil.which("gcc"), "-E", "-P", "-w", "-"]
        done = subprocess.run(command, input=source, capture_output=True, text=True, check=True)
        return [
            int(word) if word.isdigit() else None for word in done.stdout.split()[-len(TABLE) :]
        ]

    assert numbers("asm/unistd.h") == [NUMBERS.get(name) for name in TABLE]
    assert numbers("asm-generic/unistd.h") == [arm for _, arm in TABLE.values()]
