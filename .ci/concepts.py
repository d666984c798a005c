#!/usr/bin/env python3
"""Holds each yes-or-no column of `gdc concepts --table` to Ludii's own lists."""

import argparse
import gzip
import json
import subprocess
import sys
from pathlib import Path

LEAST_AGREEMENT = 0.95
# gdc's own, of which Ludii says nothing. docs/concepts.md defines them.
OWN = ("Reworked", "SowIntoOrigin", "SlideOnto")


def ours(gdc: str, games: Path, defs: Path) -> dict[str, set[str]]:
    """The concepts of each game, by its path without the extension."""
    command = [gdc, "concepts", str(games), "--defs", str(defs), "--format", "json"]
    lines = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return {
        str(Path(row["path"]).relative_to(games).with_suffix("")): set(row["concepts"])
        for row in map(json.loads, lines.splitlines())
    }


def ludiis(references: Path) -> dict[str, set[str]]:
    found = {}
    for path in references.rglob("*.json.gz"):
        name = str(path.relative_to(references)).removesuffix(".json.gz")
        found[name] = set(json.loads(gzip.decompress(path.read_bytes()))["concepts"])
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gdc")
    parser.add_argument("shared", type=Path, help="the folder of material")
    args = parser.parse_args()
    found = ours(args.gdc, args.shared / "ludii/lud/board", args.shared / "ludii/def")
    expected = ludiis(args.shared / "conformance/reference/board")

    table = [args.gdc, "concepts", "hex", "--table", "--trials=0", "--format=json"]
    columns = [
        name
        for name in json.loads(subprocess.check_output(table))["concepts"]
        if not name.startswith(("Num", *OWN))
    ]

    def agreement(column: str) -> float:
        same = (
            (column in found[game]) == (column in concepts)
            for game, concepts in expected.items()
        )
        return sum(same) / len(expected)

    shares = sorted((agreement(column), column) for column in columns)
    cells = sum(share for share, _ in shares) / len(shares)
    print(f"{len(columns)} columns, {len(expected)} games: {cells:.2%} of cells agree")
    for place, (share, column) in enumerate(shares):
        if place < 5 or share < LEAST_AGREEMENT:
            print(f"{share:.1%} {column}")
    return int(shares[0][0] < LEAST_AGREEMENT)


if __name__ == "__main__":
    sys.exit(main())
