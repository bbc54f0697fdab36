"""A results folder as data frames and pictures."""
import base64
import html
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple


class Picture(NamedTuple):
    """Shows itself in a notebook."""
    png: bytes

    def _repr_png_(self) -> bytes:
        return self.png

    def __repr__(self) -> str:
        return f"<picture of {len(self.png)} bytes>"


class Results:
    """Shows the answer and its pictures in a notebook. `text` is what the program printed."""

    def __init__(self, folder: Any, text: str = "") -> None:
        self.folder = Path(folder)
        self.text = text

    def table(self, name: str) -> Any:
        """Any of the folder's CSV files, as a pandas data frame."""
        import pandas
        return pandas.read_csv(self.folder / f"{name}.csv", keep_default_na=False, na_values=[""],
                               dtype=dict.fromkeys(["source", "partitioner", "checksum"], str),
                               float_precision="round_trip")

    @cached_property
    def runs(self) -> Any:
        return self.table("runs")

    @cached_property
    def summary(self) -> Any:
        return self.table("summary")

    @cached_property
    def steps(self) -> Any:
        return self.table("steps")

    @cached_property
    def timings(self) -> Any:
        return self.table("timings")

    @cached_property
    def pictures(self) -> dict[str, Picture]:
        """By the names in the folder `plots`, as "groups-overhead"."""
        return {path.stem: Picture(path.read_bytes())
                for path in sorted(self.folder.glob("plots/*.png"))}

    def __repr__(self) -> str:
        return self.text or f"<results in {self.folder}>"

    def _repr_html_(self) -> str:
        chief = [name for name in self.pictures if name.endswith(("overhead", "maps"))]
        return f"<pre>{html.escape(repr(self))}</pre>" + "".join(
            f'<img alt="{html.escape(name)}" style="max-width:100%" src="data:image/png;base64,'
            f'{base64.b64encode(self.pictures[name].png).decode()}">'
            for name in chief or self.pictures)
