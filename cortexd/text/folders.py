"""Folders that are known by their names."""

DEPENDENCY_FOLDERS = frozenset(
    {"node_modules", "bower_components", "Pods", "venv", ".venv", "site-packages", "__pycache__"}
)
"""A package manager or an interpreter fills them, so nothing in them is the user's own writing."""

VENDORED_FOLDERS = frozenset(
    {"vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "3rdparty", "dist-packages"}
)
"""Copies of other people's code, which are often committed."""
