"""Label Studio's JSON tasks: suggestions as predictions, and checked spans as annotations."""

from .reading import read_tasks
from .writing import config_path, write_tasks

__all__ = ["config_path", "read_tasks", "write_tasks"]
