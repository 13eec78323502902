#!/usr/bin/env python3
"""Builds Playact's Godot add-on, and puts it into a Godot project as addons/playact."""

import argparse
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
PLUGIN = '"res://addons/playact/plugin.cfg"'
EXTENSION = "res://addons/playact/playact.gdextension"
SUFFIXES = (".so", ".dll", ".dylib")


def build(debug: bool, target: str | None) -> Path:
    extension, versions = HERE / "extension", HERE.parent.parent / "Cargo.lock"
    # The extension is a package of its own, with the product's versions.
    if not (extension / "Cargo.lock").exists():
        shutil.copy(versions, extension)
    command = ["cargo", "build", "--message-format=json-render-diagnostics"]
    command += [] if debug else ["--release"]
    command += ["--target", target] if target else []
    output = subprocess.run(command, cwd=extension, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    messages = [json.loads(line) for line in output.splitlines()]
    built = next(it for it in messages if "cdylib" in it.get("target", {}).get("kind", []))
    return next(Path(name) for name in built["filenames"] if name.endswith(SUFFIXES))


def with_plugin(settings: str) -> str:
    """A project's settings with the editor plugin enabled."""
    if PLUGIN in settings:
        return settings
    listed = re.search(r"^\[editor_plugins\]\s+enabled=PackedStringArray\(", settings, re.MULTILINE)
    if not listed:
        return f"{settings.rstrip()}\n\n[editor_plugins]\n\nenabled=PackedStringArray({PLUGIN})\n"
    before, rest = settings[: listed.end()], settings[listed.end() :]
    return before + PLUGIN + ("" if rest.startswith(")") else ", ") + rest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, help="the folder that has project.godot")
    parser.add_argument("--debug", action="store_true", help="a build that takes less time and runs slower")
    parser.add_argument("--target", help="a Rust target to build for [default: this computer]")
    parser.add_argument("--extension", type=Path, help="a native library that is built already")
    options = parser.parse_args()
    settings = options.project / "project.godot"
    if not settings.is_file():
        parser.error(f"{options.project} has no project.godot")

    extension = options.extension or build(options.debug, options.target)
    addon = options.project / "addons/playact"
    shutil.copytree(HERE / "addons/playact", addon, dirs_exist_ok=True)
    (addon / "bin").mkdir(exist_ok=True)
    # Writing into a library that a running editor has loaded would crash it.
    (addon / "bin" / extension.name).unlink(missing_ok=True)
    shutil.copy(extension, addon / "bin")
    before = settings.read_bytes().decode()
    if (after := with_plugin(before)) != before:
        settings.write_bytes(after.encode())
    # Godot 4.6 crashes at the end of a headless import that finds an extension it does not know.
    known = options.project / ".godot/extension_list.cfg"
    known.parent.mkdir(exist_ok=True)
    lines = known.read_text("utf-8").splitlines() if known.exists() else []
    if EXTENSION not in lines:
        known.write_text("\n".join([*lines, EXTENSION, ""]), "utf-8")
    print(f"Installed {addon}. Open the project in Godot, or run: godot --headless --import")


if __name__ == "__main__":
    try:
        main()
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"cannot install the add-on: {error}")
