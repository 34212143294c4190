#!/usr/bin/env python3
"""Writes shaders into a folder as other tools leave them, so that a check of modules can be run on those too.

A module (.spv, .spvasm) is written after `spirv-opt -O`. GLSL is written as built with -g and with -gVS, each before
and after -O. A variant that the tool itself refuses or gets wrong is counted, and not written.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

MODULES = {".spv", ".spvasm"}
GLSL = {".vert", ".frag", ".comp", ".geom", ".tesc", ".tese"}


def succeeds(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, capture_output=True, timeout=120, check=False).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def make(output: Path, *command: str | Path) -> bool:
    """Runs a tool that takes `-o`, and keeps what it writes only if that is valid."""
    is_made = succeeds(*command, "-o", output) and succeeds("spirv-val", "--scalar-block-layout", output)
    if not is_made:
        output.unlink(missing_ok=True)
    return is_made


def optimise(module: Path, output: Path) -> bool:
    return make(output, "spirv-opt", "-O", "--scalar-block-layout", module)


def variants_of_module(source: Path, stem: str) -> list[bool]:
    output = Path(f"{stem}.O.spv")
    if source.suffix == ".spv":
        return [optimise(source, output)]
    stated = re.search(r"^; Version: (1\.\d)", source.read_text(errors="replace"), re.MULTILINE)
    # Some public listings state a version too low for their own opcodes.
    versions = [stated[1], "1.6"] if stated else ["1.6"]
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder) / "in.spv"
        is_assembled = any(make(module, "spirv-as", "--target-env", f"spv{version}", source) for version in versions)
        return [is_assembled and optimise(module, output)]


def variants_of_glsl(source: Path, stem: str) -> list[bool]:
    made: list[bool] = []
    for flag in ("g", "gVS"):
        plain = Path(f"{stem}.{flag}.spv")
        is_built = make(plain, "glslangValidator", "-V", f"-{flag}", "--target-env", "vulkan1.2", source)
        made += [is_built, is_built and optimise(plain, Path(f"{stem}.{flag}.O.spv"))]
    return made


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the folder to write into")
    parser.add_argument("folders", type=Path, nargs="+", help="where to find shaders, at any depth")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth module")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = []
        for folder in arguments.folders:
            files = sorted(folder.rglob("*"))
            modules = [file for file in files if file.suffix in MODULES][:: arguments.every]
            for source in modules + [file for file in files if file.suffix in GLSL]:
                stem = str(arguments.output / "-".join([folder.resolve().name, *source.relative_to(folder).parts]))
                work = variants_of_glsl if source.suffix in GLSL else variants_of_module
                jobs.append(pool.submit(work, source, stem))
        made = [each for job in jobs for each in job.result()]
    print(f"variants: {made.count(True)} written, {made.count(False)} that the tools could not make")
    return 0 if any(made) else 1


if __name__ == "__main__":
    sys.exit(main())
