"""A small pip package and a small jar, for the tests of `packages` and `classpath`."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

from harness import need, zipped

USES_WHEEL = "import course_tools; print(course_tools.ANSWER)"
USES_JAR = "class Main { public static void main(String[] a) { System.out.println(Lib.get()); } }"


def offer_wheel(work):
    """Write a wheel, and return the variables with which pip finds it and nothing else."""
    info = "course_tools-1.5.dist-info"
    files = {
        "course_tools.py": "ANSWER = 42",
        f"{info}/METADATA": "Metadata-Version: 2.1\nName: course-tools\nVersion: 1.5\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/RECORD": "",
    }
    folder = work.write({"course_tools-1.5-py3-none-any.whl": zipped(files)}, "wheels")
    return {"PIP_FIND_LINKS": str(folder), "PIP_NO_INDEX": "1"}


@cache
def _lib_class():
    need("javac")
    source = 'public class Lib { public static String get() { return "NN"; } }'
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Lib.java").write_text(source)
        subprocess.run(["javac", "--release", "8", "Lib.java"], cwd=folder, check=True)
        return Path(folder, "Lib.class").read_bytes()


def lib_class(answer=42):
    """Return a class whose `Lib.get()` gives this number of two digits."""
    return _lib_class().replace(b"NN", b"%d" % answer)


def jar(answer=42):
    return zipped({"Lib.class": lib_class(answer)})
