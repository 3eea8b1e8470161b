#!/usr/bin/env python3
"""Prints the licence notices of all the crates that are linked into carom. It needs cargo.

usage: scripts/licence_notices.py [PACKAGE [TARGET]]      (default: the program, on this system)
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NOTICE_NAME = re.compile(r"(un)?licen[cs]e|copying|copyright|(font_)?notice|ofl", re.IGNORECASE)
HEADING = """carom is built with the Rust standard library (MIT OR Apache-2.0) and the crates below.
The source of each is at https://crates.io/crates/NAME/VERSION."""


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def linked_packages(root: str = "carom", target: str | None = None) -> list[dict[str, Any]]:
    target = target or output_of("rustc", "-vV").split("host: ")[1].split()[0]
    options = [f"--package={root}", f"--target={target}", "--edges=normal,no-proc-macro", "--prefix=none"]
    linked = {tuple(line.split()[:2]) for line in output_of("cargo", "tree", "--locked", *options).splitlines()}
    described = output_of("cargo", "metadata", "--locked", "--format-version=1", f"--filter-platform={target}")
    metadata = json.loads(described)
    return [
        package
        for package in metadata["packages"]
        if package["source"] and (package["name"], f"v{package['version']}") in linked
    ]


def notices_of(package: dict[str, Any]) -> list[str]:
    """Subfolders are searched too, since a crate may hold another's work, as one holds the built-in font."""
    folder = Path(package["manifest_path"]).parent
    files = [path for path in folder.rglob("*") if NOTICE_NAME.match(path.name) and path.is_file()]
    notices = [path.read_text("utf-8", "replace").strip() for path in sorted(files) if path.suffix != ".rs"]
    if notices:
        return notices
    if "MIT" in package["license"]:
        own = (ROOT / "LICENSE-MIT").read_text("utf-8")
        terms = own[own.index("Permission") :]
    elif package["license"] == "BSD-2-Clause":
        terms = (ROOT / "scripts" / "BSD-2-Clause.txt").read_text("utf-8")
    else:
        sys.exit(f"{package['name']} has no licence file")
    holders = ", ".join(package["authors"]) or f"the authors of {package['name']}"
    return [f"Copyright (c) {holders}\n\n{terms.strip()}"]


def main() -> None:
    crates_by_notice: dict[str, list[str]] = {}
    for package in linked_packages(*sys.argv[1:]):
        for notice in notices_of(package):
            crate = f"{package['name']} {package['version']} ({package['license']})"
            crates_by_notice.setdefault(notice, []).append(crate)
    sections = ["\n".join(["=" * 79, *crates, "", notice]) for notice, crates in crates_by_notice.items()]
    sys.stdout.buffer.write(("\n\n".join([HEADING, *sections]) + "\n").encode("utf-8"))


if __name__ == "__main__":
    main()
