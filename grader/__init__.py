"""This package grades student programs in any language on cases written in YAML.

`__all__` is the whole Python API: every module of this package is private.

The next word tells pytest not to rewrite this package's asserts: PYTEST_DONT_REWRITE
"""

TYPE_CHECKING = False  # Importing `typing` would take a fifth of the time of `grader --help`.
if TYPE_CHECKING:
    from grader.api import CaseResult, Finding, Grade, Results, Suite, check, grade, load_suite

__version__ = "0.1.0"
__all__ = ["CaseResult", "Finding", "Grade", "Results", "Suite", "check", "grade", "load_suite"]


# The API is loaded on first use, because pytest and each supervisor import this package too.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'grader' has no attribute {name!r}")
        from grader import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
