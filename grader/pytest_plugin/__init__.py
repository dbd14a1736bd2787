"""The pytest plugin. Every pytest beside us loads this file, so it only adds two options."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("grader", "a test for each case of a grader suite")
    purpose = "a YAML file, a folder with a suite.yaml, or a bundled assignment"
    group.addoption("--grader-suite", metavar="SUITE", help=purpose)
    purpose = "a source file, a folder or an archive (default: this folder)"
    group.addoption("--grader-submission", metavar="PATH", help=purpose)


def pytest_configure(config: pytest.Config) -> None:
    suite, submission = config.option.grader_suite, config.option.grader_submission
    if suite is not None:
        from grader.pytest_plugin.cases import Cases

        config.pluginmanager.register(Cases(config, suite, submission), "grader-cases")
    elif submission is not None:
        raise pytest.UsageError("--grader-submission needs --grader-suite.")
