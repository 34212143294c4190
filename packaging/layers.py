"""Checks every include against layers.txt, and that installed headers include only installed ones."""
import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

ROOT = Path(__file__).resolve().parent.parent


def entries(name: str) -> list[list[str]]:
    lines = (ROOT / "packaging" / name).read_text().splitlines()
    return [line.split() for line in lines if line.strip() and not line.startswith("#")]


DEPTHS = {folder: depth for depth, row in enumerate(entries("layers.txt")) for folder in row}
INSTALLED = {row[0] for row in entries("installed-headers.txt")}


def layer_of(path: str) -> str | None:
    places = [PurePosixPath(path), *PurePosixPath(path).parents]
    return next((str(place) for place in places if str(place) in DEPTHS), None)


def fault_of_include(path: str, layer: str, included: str) -> str | None:
    if not (ROOT / included).exists():
        return f"{included} is not a file of the project"
    if path in INSTALLED and included not in INSTALLED:
        return f"an installed header may not include {included}, which is private"
    other = layer_of(included)
    if other is None:
        return f"{included} is in no layer"
    if other == "views" and layer == "views" and Path(included).parts[1] != Path(path).parts[1]:
        return f"one pane may not include another's {included}"
    if Path(other).with_suffix("") != Path(layer).with_suffix("") and DEPTHS[other] <= DEPTHS[layer]:
        return f"{layer} may not include {included}, since {other} is not below it in packaging/layers.txt"
    return None


def faults_of_file(file: Path) -> Iterator[str]:
    path = file.relative_to(ROOT).as_posix()
    layer = layer_of(path)
    if layer is None:
        yield f"{path}: its folder needs a place in packaging/layers.txt"
        return
    for number, line in enumerate(file.read_text().splitlines(), 1):
        if path.startswith("core/") and line.startswith("#include <Q"):
            yield f"{path}:{number}: core may not include Qt"
        include = re.match(r'#include "(.+\.(?:h|def))"', line)
        if include and (fault := fault_of_include(path, layer, include[1])):
            yield f"{path}:{number}: {fault}"


def check() -> bool:
    files = [file for folder in ("app", "core", "views") for file in sorted((ROOT / folder).rglob("*"))]
    faults = [fault for file in files if file.suffix in (".cpp", ".h") for fault in faults_of_file(file)]
    for fault in faults:
        print(fault)
    return not faults


if __name__ == "__main__":
    sys.exit(0 if check() else 1)
