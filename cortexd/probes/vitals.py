"""How the machine is doing, and what is running on it."""

import os
import shutil
from pathlib import Path

import psutil

from cortexd.probes.observations import Vitals


def vitals(folder: Path) -> Vitals:
    """The disk is the one that holds `folder`."""
    disk, memory = shutil.disk_usage(folder), psutil.virtual_memory()
    return Vitals(
        disk.free, disk.used + disk.free, memory.available, memory.total, os.getloadavg()[1], os.cpu_count() or 1
    )


def is_running(name: str) -> bool:
    """Whether a process has this name, or the name that a daemon of it would have."""
    names = {name.lower() + suffix for suffix in ("", "d", "-server")}
    return any((process.info["name"] or "").lower() in names for process in psutil.process_iter(["name"]))
