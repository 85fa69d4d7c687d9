"""Run benchmark suites, print their rows, and rewrite their sections of docs/benchmarks.md."""

import argparse
import compileall
import importlib
import os
import pkgutil
import sysconfig
from pathlib import Path
from unittest.mock import patch

from benchmarks import page, suites
from benchmarks.harness import SUITES


def main():
    # These would slow the peers' BLAS and imports.
    for name in "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE":
        os.environ.pop(name, None)
    for module in pkgutil.iter_modules(suites.__path__):
        importlib.import_module(f"{suites.__name__}.{module.name}")
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora and test sets")
    parser.add_argument("names", nargs="*", help=f"default: all of {', '.join(SUITES)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(SUITES):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    compileall.compile_dir(sysconfig.get_path("purelib"), quiet=2, workers=0)  # As pip does.
    for name in arguments.names or SUITES:
        rows = []
        with patch.dict(os.environ):  # Dask leaves settings there that slow every later process.
            for row in SUITES[name].rows(arguments.data):
                cells = (f"{key}: {page.cell(value)}" for key, value in row.items())
                print("; ".join(cells), flush=True)
                rows.append(row)
        page.publish(SUITES[name], rows)


if __name__ == "__main__":
    main()
