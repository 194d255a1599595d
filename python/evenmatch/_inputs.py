"""Paths, text, rows and data frames, in the one form that the native half takes."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Literal, Protocol

Input = dict[str, object]


class Frame(Protocol):
    """A pandas or Polars data frame."""

    @property
    def columns(self) -> Any: ...


File = str | os.PathLike[str]
"""A path, or the file's own text if that has a line break."""

Rows = Iterable[Mapping[str, object]] | Iterable[Sequence[object]]
"""Dicts or named tuples, or lists of which the first is the header."""

Table = File | Frame | Rows | Mapping[str, Iterable[object]]
"""A file, a data frame, rows, or a dict of columns."""


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read a table that leaves something open. Each field is a flag of the command."""

    columns: Mapping[str, str | list[str]] = field(default_factory=dict)
    """The heading of a field's column, as in `{"match": "game_id"}`. Partners take a list."""
    sheet: str | None = None
    encoding: str | None = None
    decimal: Literal["point", "comma"] | None = None
    dates: Literal["dmy", "mdy", "ymd", "seconds", "days"] | None = None
    lower_wins: bool = False
    """The lowest score wins."""
    teammates_by: str | None = None
    """What stands between teammates in a cell. If it is empty, a cell is always one player."""
    merge_alike: bool = False
    """Take names that differ only in case, spacing or punctuation for one player."""
    year: int | None = None
    """The year of the first match, for dates that have none."""
    skip_bad: bool = False
    """Leave out what cannot be read, with a warning."""

    @property
    def column_pairs(self) -> list[tuple[str, str]]:
        """Each field with each of its headings."""
        return [
            (name, heading)
            for name, headings in self.columns.items()
            for heading in ([headings] if isinstance(headings, str) else headings)
        ]


def from_file(file: File) -> Input:
    if isinstance(file, str) and "\n" in file:
        return {"text": file}
    os.stat(file)  # A missing file raises what Python's own functions would.
    return {"path": os.fspath(file)}


def from_table(table: Table) -> Input:
    if isinstance(table, str | os.PathLike):
        return from_file(table)
    return {"rows": [[_cell(value) for value in row] for row in _rows(table)]}


def _rows(table: Any) -> list[Sequence[object]]:
    if hasattr(table, "itertuples"):
        return [list(table.columns), *table.itertuples(index=False, name=None)]
    if hasattr(table, "iter_rows"):
        return [table.columns, *table.iter_rows()]
    if isinstance(table, Mapping):
        if any(isinstance(column, str) for column in table.values()):
            raise TypeError("a dict holds whole columns; put a single row in a list")
        return [list(table), *zip(*table.values(), strict=True)]
    rows = [row._asdict() if hasattr(row, "_asdict") else row for row in table]
    if all(isinstance(row, Mapping) for row in rows):
        header = list(dict.fromkeys(key for row in rows for key in row))
        return [header, *([row.get(key) for key in header] for row in rows)]
    if any(isinstance(row, str | bytes | Mapping) or not isinstance(row, Iterable) for row in rows):
        raise TypeError("rows are all dicts, or all lists with the header first")
    return rows


def _cell(value: object) -> str:
    if isinstance(value, list | tuple):
        return "|".join(map(_cell, value))
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, Real) and math.isnan(value):
        return ""
    # pandas makes floats of a column of whole numbers that has a gap.
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)
