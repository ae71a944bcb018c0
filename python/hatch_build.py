"""Puts the engine's source in the source archive, and builds it into the wheel.

The wheel is for the platform that GOOS and GOARCH name: by default, this one.
"""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The binary is static, so one wheel serves every Linux.
PLATFORMS = {
    "linux-amd64": "manylinux2014_x86_64.musllinux_1_1_x86_64",
    "linux-arm64": "manylinux2014_aarch64.musllinux_1_1_aarch64",
    "darwin-amd64": "macosx_12_0_x86_64",
    "darwin-arm64": "macosx_12_0_arm64",
    "windows-amd64": "win_amd64",
    "windows-arm64": "win_arm64",
}

GO_SOURCE = [
    "go.mod",
    "go.sum",
    "LICENSE",
    *(f"{top}/**/*" for top in ("agents", "cmd", "env", "internal", "models", "train")),
]


class EngineHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        repository = root / "go" if (root / "PKG-INFO").exists() else root.parent  # a source archive has its own copy
        if self.target_name == "wheel":
            self.build_engine(repository, version == "editable", build_data)
            return
        for pattern in GO_SOURCE:
            for path in repository.glob(pattern):
                name = path.relative_to(repository)
                if path.is_file() and "testdata" not in name.parts and not path.name.endswith("_test.go"):
                    build_data["force_include"][str(path)] = f"go/{name.as_posix()}"

    def build_engine(self, repository: Path, editable: bool, build_data: dict[str, Any]) -> None:
        if shutil.which("go") is None:
            raise RuntimeError("building rlcard_go needs Go: install it, or install a ready-made wheel")
        target = "-".join(subprocess.check_output(["go", "env", "GOOS", "GOARCH"], text=True).split())
        name = "rlcard.exe" if target.startswith("windows") else "rlcard"
        binary = (Path(self.root, "src/rlcard_go/bin") if editable else repository / "bin" / target) / name
        subprocess.run(
            ["go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, "./cmd/rlcard"],
            cwd=repository,
            env={**os.environ, "CGO_ENABLED": "0"},
            check=True,
        )
        if editable:
            return
        build_data["pure_python"] = False
        build_data["force_include"][str(binary)] = f"rlcard_go/bin/{name}"
        build_data["extra_metadata"][str(repository / "LICENSE")] = "LICENSE"
        if target in PLATFORMS:
            build_data["tag"] = f"py3-none-{PLATFORMS[target]}"
        else:
            build_data["infer_tag"] = True
