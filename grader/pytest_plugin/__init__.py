"""This pytest plugin turns each case of a suite into a test.

Every pytest run in the same environment loads this file, so it only adds two options. The rest is
imported when --grader-suite is given.
"""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    """Add the options --grader-suite and --grader-submission."""
    group = parser.getgroup("grader", "run each case of a grader suite as a test")
    help_text = "a YAML file, a folder with a suite.yaml, or a bundled assignment"
    group.addoption("--grader-suite", metavar="SUITE", help=help_text)
    help_text = "a source file, a folder or an archive (default: this folder)"
    group.addoption("--grader-submission", metavar="PATH", help=help_text)


def pytest_configure(config: pytest.Config) -> None:
    """Register the plugin that collects the cases, if a suite was given."""
    suite, submission = config.option.grader_suite, config.option.grader_submission
    if suite is not None:
        from grader.pytest_plugin.cases import SuitePlugin

        config.pluginmanager.register(SuitePlugin(config, suite, submission), "grader-cases")
    elif submission is not None:
        raise pytest.UsageError("--grader-submission needs --grader-suite.")
