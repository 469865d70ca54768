import ast
import re
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import yaml

import cortexd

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

    assert imported == set(map(name_of, [*project["dependencies"], *extras["mcp"], *extras["minilm"], *extras["pdf"]]))


def test_the_plugins_manifest_has_the_packages_version():
    manifest = yaml.safe_load((CHECKOUT / "cortexd/hosts/hermes/plugin/plugin.yaml").read_text())

    assert manifest["version"] == cortexd.__version__


def build(target, source, output):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", target, "-d", output], cwd=source, check=True)
    [built] = output.iterdir()
    return built


def test_a_wheel_built_from_the_sdist_holds_the_data_files_and_the_contents_of_links(machine):
    with tarfile.open(build("sdist", CHECKOUT, machine.folder())) as sdist:
        sdist.extractall(unpacked := machine.folder(), filter="data")
    needed = ["client.py", "places.py", "hosts/hermes/plugin/*.*", "*/schema/*.sql", "*/*.npz"]

    with zipfile.ZipFile(build("wheel", next(unpacked.iterdir()), machine.folder())) as wheel:
        for pattern in needed:
            paths = list(CHECKOUT.glob(f"cortexd/{pattern}"))
            assert paths, pattern
            assert [path for path in paths if wheel.read(str(path.relative_to(CHECKOUT))) != path.read_bytes()] == []
        assert "cortexd/share/systemd/cortexd.service" in wheel.namelist()
        info = f"cortexd-{cortexd.__version__}.dist-info"
        [expression] = re.findall("License-Expression: (.*)", wheel.read(f"{info}/METADATA").decode())
        assert expression == "MIT AND Apache-2.0 AND CC-BY-SA-4.0"
        for name in ("LICENSE", "NOTICE", "LICENSES/Apache-2.0.txt", "LICENSES/CC-BY-SA-4.0.txt"):
            assert wheel.read(f"{info}/licenses/{name}") == (CHECKOUT / name).read_bytes()
