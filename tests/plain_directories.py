"""A pytest plugin: the repository root has an __init__.py, but pytest must not import it as a package."""

import pytest


def pytest_collect_directory(path, parent):
    return pytest.Dir.from_parent(parent, path=path)
