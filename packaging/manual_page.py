"""Writes a program's manual page from its --help and that of its commands, so that the two cannot disagree."""
import argparse
import os
import re
import subprocess
from pathlib import Path

# An option or a command starts near the margin. Its description starts after a gap or with a capitalized word, and goes
# on further in.
ENTRY = re.compile(r" {2,12}(\S.*?)(?:(?: {2,}(?!--)| (?=[A-Z][a-z]))(\S.*))?")
HEADING = re.compile(r"([A-Za-z]+):")
USAGE = re.compile(r"(?:Usage: )?(\S*phiscope\S*(?: [a-z]+)? \[.*)")

CLOSING = """.SH EXIT STATUS
0 when done, 1 for bad input or a difference, and 2 for wrong usage.
.SH SEE ALSO
.BR {other} (1)
.PP
The manual is in share/doc/phiscope under the prefix of the installation.
"""


class Help:
    """The text of --help, as CLI11 or Qt lays it out."""

    def __init__(self, program: Path, *command: str):
        # The builder's display, if there is one, may be out of reach.
        text = subprocess.run([program.name, *command, "--help"], executable=program, check=True, text=True,
                              stdout=subprocess.PIPE, env={**os.environ, "QT_QPA_PLATFORM": "offscreen"}).stdout
        self.usage, self.description = "", ""
        self.sections: dict[str, list[list[str]]] = {}
        entries = None
        for line in filter(None, map(str.rstrip, text.splitlines())):
            if heading := HEADING.fullmatch(line):
                entries = self.sections.setdefault(heading[1].lower(), [])
            elif entries is None and (usage := USAGE.fullmatch(line)):
                self.usage = usage[1]
            elif entries is None:
                self.description += " " + line
            elif entry := ENTRY.fullmatch(line):
                entries.append([entry[1], entry[2] or ""])
            else:
                entries[-1][1] += " " + line
        self.commands = [name for name, _ in self.sections.pop("subcommands", [])]
        self.entries = [(tidy(term), tidy(text)) for entries in self.sections.values() for term, text in entries]
        if not self.usage or not self.entries:
            raise SystemExit(f"cannot make out the help of {program}:\n{text}")


def tidy(text: str) -> str:
    return " ".join(text.split())


def roff(text: str) -> str:
    """Escapes the text, and lets a list of choices break after a comma."""
    return "\\&" + tidy(text).replace("\\", "\\e").replace("-", "\\-").replace(",", ",\\:")


def listed(entries: list[tuple[str, str]]) -> str:
    return "".join(f".TP\n\\fB{roff(term)}\\fR\n{roff(text)}\n" for term, text in entries)


def commands_of(program: Path, names: list[str]) -> str:
    helps = [Help(program, name) for name in names]
    common = [entry for entry in helps[0].entries if all(entry in each.entries for each in helps)]
    page = ".SH OPTIONS OF EVERY COMMAND\n" + listed(common) + ".SH COMMANDS\n"
    for each in helps:
        own = [entry for entry in each.entries if entry not in common]
        page += f".SS {roff(each.usage)}\n{roff(each.description)}\n{listed(own)}"
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("page", type=Path)
    parser.add_argument("--version", required=True)
    parser.add_argument("--summary", required=True)
    arguments = parser.parse_args()
    name = arguments.program.name
    top = Help(arguments.program)
    arguments.page.write_text(
        f'.TH {name.upper()} 1 "" "phiscope {arguments.version}"\n.ad l\n.SH NAME\n{name} \\- {arguments.summary}\n'
        f".SH SYNOPSIS\n{roff(top.usage)}\n.SH DESCRIPTION\n{roff(top.description)}\n.SH OPTIONS\n{listed(top.entries)}"
        + (commands_of(arguments.program, top.commands) if top.commands else "")
        + CLOSING.format(other="phiscope" if top.commands else "phiscope-cli"), encoding="utf-8")


if __name__ == "__main__":
    main()
