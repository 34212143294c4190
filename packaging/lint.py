"""Checks the layers, and runs clang-format and clang-tidy over the project's C++. Started by ./dev."""
import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import layers

ROOT = Path(__file__).resolve().parent.parent
CLEAN_RESULTS = Path(os.environ["PHISCOPE_CACHE"]) / "tidy"


def sources(paths: list[Path]) -> list[Path]:
    """The C++ files among the paths and under them."""
    found = [file for path in paths for file in (path.rglob("*") if path.is_dir() else [path])]
    return sorted(file.resolve() for file in found if file.suffix in (".cpp", ".h"))


@functools.cache
def direct_includes(file: Path) -> list[Path]:
    names = re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE)
    return [ROOT / name for name in names if (ROOT / name).exists()]


def with_includes(file: Path) -> set[Path]:
    reached, waiting = set(), [file]
    while waiting:
        if (current := waiting.pop()) not in reached:
            reached.add(current)
            waiting += direct_includes(current)
    return reached


@functools.cache
def standard_library_flags(compiler: str) -> list[str]:
    """Points Clang at the headers that this GCC uses."""
    report = subprocess.run([compiler, "-xc++", "-E", "-v", os.devnull], capture_output=True, text=True, check=True)
    folders = [Path(line).resolve() for line in re.findall(r"^ (/\S+)$", report.stderr, re.MULTILINE)]
    # GCC's own intrinsics come last, since Clang brings its own.
    return [f"-idirafter{folder}" if "c++" not in folder.parts else f"-isystem{folder}" for folder in folders]


@functools.cache
def module_flags(header: Path) -> list[str]:
    """Clang cannot read GCC's precompiled header, but it can make a module of it, which nearly halves the time."""
    description = header.with_suffix(".modulemap")
    text = f'module precompiled [system] {{ header "{header.name}" export * }}'
    if not description.exists():
        description.write_text(text)
    return ["-fmodules", "-fno-implicit-module-maps", f"-fmodule-map-file={description}",
            f"-fmodules-cache-path={header.parent}/modules", "-include", str(header)]


def clang_flags(command: str) -> list[str]:
    """The part of a GCC command that decides what the code means."""
    compiler, *words = shlex.split(command.replace("-isystem ", "-isystem"))
    kept = [word for word in words if word.startswith(("-D", "-I", "-isystem", "-std=", "-fPIC"))]
    precompiled = module_flags(Path(words[words.index("-include") + 1])) if "-include" in words else []
    return [*kept, *standard_library_flags(compiler), *precompiled]


def members(unit: Path) -> list[Path]:
    """The project's sources that the build compiles as this one file, which is a batch or else a source itself."""
    if unit.parent.name != "Unity":
        return [unit]
    names = re.findall(r'^#include "(.+)"', unit.read_text(), re.MULTILINE)
    places = [place / name for name in names for place in (unit.parent, ROOT)]
    return list(dict.fromkeys(place.resolve() for place in places if place.exists()))


def joined(batch: list[Path]) -> str:
    """The text itself and not includes of it, since some checks look only at the main file."""
    # An #undef makes readability-duplicate-include start afresh.
    return "".join(f'#undef PHISCOPE_NEXT_FILE\n#line 1 "{file}"\n{file.read_text()}' for file in batch)


def tidy(batch: list[Path], flags: list[str], setup: bytes) -> bool:
    """Checks one batch, unless it was found clean with the same headers, flags and checks."""
    key = hashlib.sha256(setup + " ".join(flags).replace(str(ROOT), "").encode())
    for part in sorted(set().union(*map(with_includes, batch))):
        key.update(part.read_bytes())
    mark = CLEAN_RESULTS / key.hexdigest()
    if mark.exists():
        return True
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as whole:
        whole.write(joined(batch))
        whole.flush()
        command = ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", whole.name, "--", "-w", *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        print(done.stdout or done.stderr, end="", flush=True)
        return False
    mark.touch()
    return True


def tidy_all(files: list[Path], build: Path) -> bool:
    """Checks the files in the batches that the build compiles them in."""
    batches: dict[tuple[Path, ...], list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if batch := tuple(file for file in members(Path(entry["file"])) if file in files):
            batches[batch] = clang_flags(entry["command"])
    version = subprocess.run(["clang-tidy", "--version"], capture_output=True, check=True).stdout
    setup = b"".join(re.findall(rb"version \S+", version)) + (ROOT / ".clang-tidy").read_bytes()
    CLEAN_RESULTS.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(lambda batch: tidy(list(batch), batches[batch], setup), batches)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--build", type=Path, help="check, with the compile commands of this build folder")
    mode.add_argument("--reformat", action="store_true", help="lay the files out instead of checking them")
    parser.add_argument("paths", nargs="*", type=Path, help="files or folders (default: all)")
    arguments = parser.parse_args()
    files = sources(arguments.paths or [ROOT / folder for folder in ("app", "core", "docs", "tests", "views")])
    if not files:
        parser.error("no C++ files there")
    if arguments.reformat:
        return subprocess.run(["clang-format", "-i", *files], check=False).returncode
    formatted = subprocess.run(["clang-format", "--dry-run", "--Werror", *files], check=False).returncode == 0
    layered = layers.check()
    return 0 if tidy_all(files, arguments.build) and formatted and layered else 1


if __name__ == "__main__":
    sys.exit(main())
