"""Remakes crates/render/art/outlines.txt from the openly licensed sets that figures.txt picks from.

Needs npm, and the packages in requirements.txt. Run it from anywhere.
"""

import argparse
import io
import json
import re
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

import pathops
from fontTools.pens.transformPen import TransformPen
from fontTools.svgLib.path import parse_path
from fontTools.ttLib import TTFont

HERE = Path(__file__).resolve().parent
OUTPUT = HERE.parents[1] / "crates/render/art/outlines.txt"
# An outline reaches this far from its middle, in whole units.
REACH = 200

# For each set: its package, and the files that hold the pictures.
SETS = {
    "symbols": ("@fontsource/noto-sans-symbols-2@5.3.0", "*-symbols-400-normal.woff"),
    "kanji": ("@fontsource/noto-serif-jp@5.3.0", "*-japanese-700-normal.woff"),
    "emoji": ("@fontsource/noto-emoji@5.3.0", "*-emoji-600-normal.woff"),
    "egyptian": (
        "@fontsource/noto-sans-egyptian-hieroglyphs@5.3.0",
        "*-hieroglyphs-egyptian-hieroglyphs-400-normal.woff",
    ),
    "icons": ("@iconify-json/game-icons@1.2.4", "*/icons.json"),
}


def fetch(package: str, pattern: str, folder: Path) -> bytes:
    """The one file of a package that fits the pattern."""
    archive = folder / (re.sub("[/@]", "-", package.lstrip("@")) + ".tgz")
    if not archive.exists():
        subprocess.run(["npm", "pack", "--silent", package], cwd=folder, check=True)
    with tarfile.open(archive) as tar:
        for member in tar:
            if fnmatch(member.name, pattern) and (file := tar.extractfile(member)):
                return file.read()
    raise SystemExit(f"{package} has no file like {pattern}")


class Sets:
    """Gives the pictures of every set, with y running down the page."""

    def __init__(self, folder: Path) -> None:
        files = {name: fetch(*where, folder) for name, where in SETS.items()}
        self.icons = json.loads(files.pop("icons"))["icons"]
        self.fonts = {name: TTFont(io.BytesIO(data)) for name, data in files.items()}

    def picture(self, source: str, key: str) -> pathops.Path:
        return self.icon(key) if source == "icons" else self.text(source, key)

    def icon(self, name: str) -> pathops.Path:
        path = pathops.Path()
        for data in re.findall(r' d="([^"]+)"', self.icons[name]["body"]):
            parse_path(data, path.getPen())
        return path

    def text(self, source: str, characters: str) -> pathops.Path:
        """Kanji run down, as they do on a piece, and other scripts across."""
        font, path, along = self.fonts[source], pathops.Path(), 0.0
        glyphs = font.getGlyphSet()
        for character in characters:
            glyph = glyphs[font.getBestCmap()[ord(character)]]
            x, y = (0.0, along) if source == "kanji" else (along, 0.0)
            glyph.draw(TransformPen(path.getPen(glyphSet=glyphs), (1, 0, 0, -1, x, y)))
            along += glyph.width
        return path


def silhouette(path: pathops.Path) -> pathops.Path:
    """The picture with its holes filled."""
    whole = pathops.Path()
    for contour in path.contours:
        whole = pathops.op(whole, contour, pathops.PathOp.UNION)
    return whole


def data(path: pathops.Path, centre: tuple[float, float], scale: float) -> str:
    """SVG path data, in steps between whole points, so that rounding never adds up."""
    text, at, start = "", (0, 0), (0, 0)
    letters = {"MOVE": "m", "LINE": "l", "QUAD": "q", "CUBIC": "c", "CLOSE": "z"}
    last = ""
    for verb, points in path:
        letter = letters[pathops.PathVerb(verb).name]
        whole = [
            (round((x - centre[0]) * scale), round((y - centre[1]) * scale))
            for x, y in points
        ]
        steps = [step for x, y in whole for step in (x - at[0], y - at[1])]
        if letter in "lqc" and not any(steps):
            continue
        text += " " if letter == last and letter in "lqc" else letter
        text += " ".join(map(str, steps))
        at = whole[-1] if whole else start
        start, last = at if letter == "m" else start, letter
    return text.replace(" -", "-")


def middle(path: pathops.Path) -> tuple[float, float]:
    left, top, right, bottom = path.bounds
    return (left + right) / 2, (top + bottom) / 2


def span(path: pathops.Path) -> float:
    left, top, right, bottom = path.bounds
    return float(max(right - left, bottom - top))


def layers(sets: Sets, family: str, source: str, key: str) -> list[str]:
    """A chess piece has a body, a drawing for light colours and one for dark."""
    if family != "chess":
        path = sets.picture(source, key)
        return [data(path, middle(path), 2 * REACH / span(path))]
    light, dark = (sets.picture(source, character) for character in key)
    # All stand on one line, and keep their sizes beside the king.
    king = sets.picture(source, "♔")
    centre, scale = (middle(light)[0], middle(king)[1]), 2 * REACH / span(king)
    if span(light) > span(king):
        centre, scale = middle(light), 2 * REACH / span(light)
    return [data(path, centre, scale) for path in (silhouette(light), light, dark)]


def lines(sets: Sets) -> Iterator[str]:
    yield "# Made by tools/figures/make.py. CREDITS.md says whose these are."
    for line in (HERE / "figures.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            family, source, key, *names = line.split()
            yield "|".join([family, " ".join(names), *layers(sets, family, source, key)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--packages", type=Path, help="a folder to keep downloads in")
    kept: Path | None = parser.parse_args().packages
    with tempfile.TemporaryDirectory() as scratch:
        sets = Sets(kept or Path(scratch))
    OUTPUT.write_text("\n".join(lines(sets)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
