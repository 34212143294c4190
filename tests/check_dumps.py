"""Checks the dumps of every module in some folders: the JSON matches its schema, and the listing assembles."""

import json
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import jsonschema

SCHEMA = json.loads((Path(__file__).parent.parent / "docs" / "dump.schema.json").read_text())
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)


def dump(module: Path, *options: str) -> bytes:
    return subprocess.run(["phiscope-cli", "dump", module, "--no-validate", *options], capture_output=True).stdout


def fault_of(module: Path) -> str | None:
    try:
        document = json.loads(dump(module, "--format", "json"))
        VALIDATOR.validate(document)
    except (json.JSONDecodeError, jsonschema.ValidationError) as error:
        return f"{module}: the JSON is wrong: {str(error)[:300]}"
    # A listing repeats its input's version comment, which some public files have too low for their own opcodes.
    assembled = subprocess.run(
        ["spirv-as", "--target-env", "spv1.6", "-o", "-", "-"],
        input=dump(module, "--view", "listing"),
        capture_output=True,
    )
    if assembled.returncode != 0:
        return f"{module}: the listing does not assemble: {assembled.stderr.decode()}"
    header_words = 5
    words = header_words + sum(len(instruction["words"]) for instruction in document["instructions"])
    if len(assembled.stdout) != 4 * words:
        return f"{module}: the listing assembles to {len(assembled.stdout) // 4} words, not {words}"
    return None


def main(folders: list[str]) -> int:
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    modules = sorted(path for folder in folders for path in Path(folder).rglob("*") if path.suffix in (".spv", ".spvasm"))
    with ProcessPoolExecutor() as pool:
        faults = [fault for fault in pool.map(fault_of, modules) if fault]
    print(*faults, f"{len(modules) - len(faults)} of {len(modules)} dumps are right", sep="\n")
    return 1 if faults or not modules else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
