"""Puts the playact program into the wheel: the one that PLAYACT_PROGRAM names, or else a new build."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def build(source: Path) -> str:
    if not shutil.which("cargo"):
        raise RuntimeError("building playact needs Rust's cargo, or a built program in PLAYACT_PROGRAM")
    command = ["cargo", "build", "--locked", "--release", "--no-default-features", "--features", "cli"]
    command.append("--message-format=json-render-diagnostics")
    output = subprocess.run(command, cwd=source, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    return next(str(it["executable"]) for it in map(json.loads, output.splitlines()) if it.get("executable"))


class ProgramHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise RuntimeError("playact cannot be installed as editable, since its wheel is made from two folders")
        source = Path(self.root).parent.parent
        program = Path(os.environ.get("PLAYACT_PROGRAM") or build(source)).resolve()
        name = "playact.exe" if os.name == "nt" else "playact"
        build_data["force_include"][str(program)] = f"playact/bin/{name}"
        build_data["force_include"][str(source / "LICENSE")] = "playact/LICENSE"
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")
