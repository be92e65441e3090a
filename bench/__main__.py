"""Runs keyreel beside its peers and prints Markdown tables. Progress goes to stderr."""

import argparse
import importlib
import logging
import os
import pkgutil
from pathlib import Path

from bench import sections
from bench.context import Bench

PROJECT = Path(__file__).parents[1]
SECTIONS = {
    module.name: importlib.import_module(f"{sections.__name__}.{module.name}")
    for module in pkgutil.iter_modules(sections.__path__)
}


def parse_options() -> argparse.Namespace:
    listing = "".join(f"\n  {name:12}{module.__doc__}" for name, module in SECTIONS.items())
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description=__doc__,
        epilog="sections:" + listing,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("sections", nargs="*", choices=SECTIONS, metavar="SECTION", help="default: all")
    add("--only", default="", metavar="REGEX", help="use only inputs whose file name matches")
    add("--repeat", type=int, default=3, metavar="N", help="runs behind each time (default: 3)")
    add("--reuse-peers", action="store_true", help="take the peers' results from an earlier run")
    add("--corpus", type=Path, default=os.getenv("KEYREEL_CORPUS"), help="default: $KEYREEL_CORPUS")
    add("--cache", type=Path, default=PROJECT / ".cache/bench", help="default: .cache/bench")
    add("--keyreel", type=Path, default=PROJECT / "build/bin/keyreel", help="the program to run")
    options = parser.parse_args()
    if options.corpus is None or not (options.corpus / "videos").is_dir():
        parser.error("KEYREEL_CORPUS or --corpus must name a folder with videos/ in it")
    if options.repeat < 1:
        parser.error("--repeat must be 1 or more")
    return options


def main() -> None:
    options = parse_options()
    logging.basicConfig(level=logging.INFO, format="bench: %(message)s")
    bench = Bench(
        program=options.keyreel.resolve(),
        corpus=options.corpus.resolve(),
        cache=options.cache.resolve(),
        only=options.only,
        repeat=options.repeat,
        reuse_peers=options.reuse_peers,
    )
    print(bench.describe(), end="\n\n", flush=True)
    for name in options.sections or SECTIONS:
        for table in SECTIONS[name].tables(bench):
            print(table.markdown(), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
