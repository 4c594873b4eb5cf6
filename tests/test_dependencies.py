"""What pyproject.toml declares, what the code imports and what the pins install all agree."""

import ast
import re
import tomllib
from importlib.metadata import packages_distributions, requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
DECLARED = [Requirement(line) for line in PYPROJECT["project"]["dependencies"]]


def pins(file):
    return dict(re.findall(r"^([\w.-]+)==(\S+)", (ROOT / file).read_text(), re.MULTILINE))


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_package_that_the_product_imports_is_declared():
    ours = PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    modules = {module for folder in ours for path in (ROOT / folder).rglob("*.py") for module in imported_by(path)}
    providers, declared = packages_distributions(), {one.name for one in DECLARED}
    foreign = (modules - set(ours)) & providers.keys()
    assert "django" in foreign
    assert {module for module in foreign if declared.isdisjoint(map(canonicalize_name, providers[module]))} == set()


def test_every_dependency_has_a_lower_bound_and_a_pin_within_its_bounds():
    pinned = pins("requirements.txt")
    assert [one.name for one in DECLARED if ">=" not in str(one.specifier)] == []
    assert [one.name for one in DECLARED if pinned[one.name] not in one.specifier] == []


def test_what_the_dependencies_need_is_pinned_too():
    needed = {
        canonicalize_name(further.name)
        for one in DECLARED
        for further in map(Requirement, requires(one.name) or [])
        if not further.marker or any(further.marker.evaluate({"extra": extra}) for extra in ("", *one.extras))
    }
    assert needed - pins("requirements.txt").keys() == set()


def test_developers_get_the_versions_that_users_get():
    assert pins("requirements.txt").items() - pins("requirements-dev.txt").items() == set()


def test_each_documented_install_of_the_package_uses_the_pins():
    files = [ROOT / "README.md", ROOT / "deploy/Dockerfile", *ROOT.glob("docs/*.md")]
    installs = [line for file in files for line in re.findall(r"pip install [^`\n]+", file.read_text())]
    assert installs
    assert [line for line in installs if "." in line.split() and "-c requirements.txt" not in line] == []
