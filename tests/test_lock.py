"""packaging/lock.toml: what the builds install."""

import re
import tomllib

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support import ROOT

LOCK = (ROOT / "packaging" / "lock.toml").read_text("utf-8")
LINES = tomllib.loads(LOCK)["libraries"].replace("\\\n", "").splitlines()


def test_it_pins_every_library_of_the_light_install_within_its_bounds():
    pins = [re.match(r"([\w.-]+)==([^\s;]+)", line).groups() for line in LINES]
    light = tomllib.loads((ROOT / "packaging" / "lite" / "pyproject.toml").read_text("utf-8"))
    for needed in map(Requirement, light["project"]["dependencies"]):
        versions = [version for name, version in pins if name == canonicalize_name(needed.name)]
        assert versions and all(each in needed.specifier for each in versions), needed


def test_every_pin_has_a_hash_and_no_host():
    assert [line for line in LINES if "--hash=sha256:" not in line] == []
    assert "://" not in LOCK
