"""REFI-QDA projects (.qdpx), which MAXQDA, NVivo, ATLAS.ti and QualCoder exchange."""

from .reading import read_qdpx
from .writing import write_qdpx

__all__ = ["read_qdpx", "write_qdpx"]
