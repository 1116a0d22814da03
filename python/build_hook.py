"""Builds the program into the wheel. $HWGATE_BUILD names a build folder to use as it is set up."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PROGRAM = "hwgate/bin/hwgate"


class ProgramHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not shutil.which("make"):
            raise SystemExit("hwgate is built with make and a C compiler: install build-essential")
        folder = os.environ.get("HWGATE_BUILD")
        flags = [] if folder else [f"CFLAGS={os.environ.get('CFLAGS', '-O2')} -s"]
        program = f"{folder or 'build/wheel'}/hwgate"
        make = ["make", "-s", f"-j{os.cpu_count()}", f"BUILD={Path(program).parent}", *flags]
        if subprocess.run([*make, program], cwd=self.root, check=False).returncode:
            raise SystemExit("the hwgate program could not be built; make has said why above")

        built = Path(self.root, program)
        if version == "editable":
            Path(self.root, "python", PROGRAM).parent.mkdir(exist_ok=True)
            shutil.copy(built, Path(self.root, "python", PROGRAM))
            return
        build_data["force_include"][str(built)] = PROGRAM
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_")
