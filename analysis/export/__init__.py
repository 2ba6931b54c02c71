"""The network as files for other tools."""

from typing import Literal

TableName = Literal["ties", "entities", "matrix"]
