"""The live checks: stat calls, the socket and process tables, and the version commands of allowlisted programs."""

from cortexd.system.probes.machine import Machine

__all__ = ["Machine"]
