"""The skills in some folders, for an agent that also has built-in and plugin skills, which are not listed."""

from functools import lru_cache
from pathlib import Path

from cortexd.core.freshness import Disk
from cortexd.hosts.hermes.skill_format import SKILL_FILE
from cortexd.probes.catalogs import catalog_probe, names_in
from cortexd.probes.observations import Catalog, Thing, ThingKind, Unknown


def skills_in(*folders: Path) -> Catalog | Unknown:
    found = tuple(map(_folder, folders))
    return next((one for one in found if isinstance(one, Unknown)), None) or _joined(found)


@catalog_probe
def _folder(folder: Path, disk: Disk) -> Catalog:
    paths = (folder / name / SKILL_FILE for name in names_in(folder, disk))
    return Catalog(tuple(Thing(ThingKind.SKILL, path.parent.name, path=path) for path in paths if disk.exists(path)))


@lru_cache(maxsize=64)
def _joined(catalogs: tuple[Catalog, ...]) -> Catalog:
    """Cached, since a catalog that has not changed must be the same object."""
    return Catalog(tuple(thing for catalog in catalogs for thing in catalog.things), has_others=True)
