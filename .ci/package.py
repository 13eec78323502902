#!/usr/bin/env python3
"""Packages the app for a designer who has no Cargo, and prints the archive's path."""

import argparse
import json
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NOTICE_NAMES = ("licen", "copying", "notice", "ofl", "ufl")


def cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--locked"]
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def build() -> Path:
    messages = map(json.loads, cargo("build", "--release", "--message-format=json-render-diagnostics").splitlines())
    return Path(next(message["executable"] for message in messages if message.get("executable")))


def notices(packages: list[dict[str, Any]]) -> str:
    """The licences of the crates and fonts in the program, which ask to go with every copy of it."""
    tree = cargo("tree", "--edges", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    listing: list[str] = []
    users_by_text: dict[str, list[str]] = {}
    for package in packages:
        if package["name"] == "playact" or (package["name"], f"v{package['version']}") not in linked:
            continue
        name = f"{package['name']} {package['version']}"
        listing.append(f"{name}: {package['license'] or 'see below'} {package['repository'] or ''}".rstrip())
        folder = Path(package["manifest_path"]).parent
        for path in sorted([*folder.glob("*"), *folder.glob("*/*")]):
            if path.is_file() and path.suffix != ".rs" and any(part in path.name.lower() for part in NOTICE_NAMES):
                users_by_text.setdefault(path.read_text("utf-8", "replace").strip(), []).append(name)
    texts = (f"{'=' * 80}\n{', '.join(users)}\n\n{text}\n" for text, users in users_by_text.items())
    return "\n".join(["Playact contains these works, each under its own licence.\n", *listing, "", *texts])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, help="a program that is built already [default: a release build]")
    parser.add_argument("-o", "--output", type=Path, help="the folder for the archive [default: Cargo's target folder]")
    options = parser.parse_args()
    if options.binary and not options.binary.is_file():
        parser.error(f"{options.binary} is not a file")

    metadata = json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", "host-tuple"))
    version = next(package["version"] for package in metadata["packages"] if package["name"] == "playact")
    name = f"playact-{version}-{platform.system()}-{platform.machine()}".lower()
    binary = options.binary or build()
    output = (options.output or Path(metadata["target_directory"])).resolve()

    with tempfile.TemporaryDirectory() as scratch:
        app = Path(scratch, name)
        shutil.copytree(ROOT / "assets/app", app)
        shutil.copy(binary, app / ("playact.exe" if sys.platform == "win32" else "playact"))
        shutil.copytree(ROOT / "docs", app / "docs")
        # The manual links to these.
        shutil.copytree(ROOT / "assets/bindings", app / "assets/bindings", ignore=shutil.ignore_patterns("__pycache__"))
        for file in ("README.md", "CHANGELOG.md", "LICENSE"):
            shutil.copy(ROOT / file, app)
        (app / "THIRD-PARTY.txt").write_text(notices(metadata["packages"]), "utf-8")
        print(shutil.make_archive(str(output / name), "gztar", scratch, name, owner="root", group="root"))


if __name__ == "__main__":
    try:
        main()
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"cannot package: {error}")
