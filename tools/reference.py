"""Write docs/reference.md from the commands' options and the public names' docstrings."""

import inspect
import re
from pathlib import Path

import polyseme
from polyseme.cli import VERBS, build_app
from polyseme.cli.senses import VERBS as SENSE_VERBS

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
SHARED_GROUPS = "Reading text", "Training"
INTRODUCTION = """# Reference

Every command and public name; `python tools/reference.py` writes this page. `--help` gives each
option's choices and default, and Python's `help()` gives the details and an example.

Results go to standard output, as a table or as JSON with `--json`. Progress and warnings go to
standard error. A mistake gets one message and the exit status 1, or 2 if the options do not parse.
`INPUT` is text in any [supported form](corpora.md), or a prepared corpus. `VECTORS` is a saved
model or any [supported vector file](vectors.md). In Python, a mistake raises a `PolysemeError`.
"""


def table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows]
    cells = ([" ".join(cell.split()).replace("|", "\\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def commands():
    app, shared = build_app(), {}
    verbs = [[verb] for verb in VERBS if verb != "senses"] + [["senses", v] for v in SENSE_VERBS]
    for verb in verbs:
        command = app[verb[0]] if len(verb) == 1 else app[verb[0]][verb[1]]
        groups = {}
        for argument in command.assemble_argument_collection(parse_docstring=True):
            if argument.show and "--json" not in argument.names:
                group = next(
                    (g.name for g in argument.parameter.group if g.name in SHARED_GROUPS), ""
                )
                row = [f"`{', '.join(argument.names)}`", argument.parameter.help or ""]
                groups.setdefault(group, []).append(row)
        own = groups.pop("", [])
        shared |= groups
        yield f"### polyseme {' '.join(verb)}\n\n{summary(command.default_command)}"
        yield table(["Argument", "Meaning"], own)
        if groups:
            links = (f"[{name.lower()}](#{name.lower().replace(' ', '-')})" for name in groups)
            yield f"Also the options for {' and '.join(links)}."
    for name, rows in shared.items():
        yield f"### {name}\n\n{table(['Option', 'Meaning'], rows)}"


def summary(thing):
    return " ".join((inspect.getdoc(thing) or "").split("\n\n")[0].split())


def call(name, thing):
    try:
        parameters = inspect.signature(thing).parameters
    except (TypeError, ValueError):
        return f"`{name}`"
    return f"`{name}({', '.join(p for p in parameters if p not in ('self', 'cls'))})`"


def names(module, prefix):
    members = {name: getattr(module, name) for name in sorted(module.__all__, key=str.lower)}
    rows = []
    for name, thing in members.items():
        if inspect.ismodule(thing):
            continue
        own = vars(thing) if inspect.isclass(thing) else {}
        public = [
            f"`{n}`" for n, v in own.items() if re.match("[a-z]", n) and hasattr(v, "__get__")
        ]
        rows.append(
            [call(name, thing), summary(thing) + (f" Has {', '.join(public)}." if public else "")]
        )
    yield f"### {prefix}\n\n{table(['Name', 'Purpose'], rows)}"
    for name, thing in members.items():
        if inspect.ismodule(thing):
            yield from names(thing, f"{prefix}.{name}")


def page():
    parts = [
        INTRODUCTION.strip(),
        "## Commands",
        *commands(),
        "## Python",
        *names(polyseme, "polyseme"),
    ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
