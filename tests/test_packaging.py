import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

CHECKOUT = Path(__file__).parent.parent


def name_of(requirement):
    return re.sub(r"[-_.]", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def test_a_user_installs_exactly_the_libraries_that_the_source_imports():
    """The test tools bring many more, so no other test would miss one."""
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    nodes = [node for path in CHECKOUT.glob("cortexd/**/*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    modules = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    modules |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    outside = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names - {"cortexd"}

    providers = packages_distributions()
    imported = {name_of(name) for module in outside for name in providers[module]}

    assert imported == set(map(name_of, [*project["dependencies"], *extras["minilm"], *extras["pdf"]]))
