"""A graph that is loaded once, and then edited and checked any number of times."""

import contextlib
import json
import subprocess
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hwgate._errors import CannotCheckError
from hwgate._program import Options, PathName, command_for, environment
from hwgate._result import Result, result_from_json

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


class Graph:
    """Takes the arguments of `check`. It keeps a process, so close it or use it in `with`."""

    def __init__(self, file: PathName, **options: "Unpack[Options]") -> None:
        command = command_for("session", file, **options)
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                command, 0, stdin=pipe, stdout=pipe, stderr=pipe, env=environment()
            )
        except OSError as error:
            raise CannotCheckError(f"cannot run '{command[0]}': {error.strerror}") from error
        self._ask()

    def set(self, node: str, **parameters: float | str | Sequence[float | str]) -> None:
        """Set Verilog parameters, or a layer's attributes. An unknown node is a ValueError."""
        for name, value in parameters.items():
            if "\0" in node + name:
                raise ValueError("a name cannot hold a NUL")
            if refusal := self._ask("set", node, name, json.dumps(value)):
                raise ValueError(refusal)

    def check(self) -> Result:
        """What `hwgate.check` would give for the file with the same changes."""
        report = json.loads(self._ask("check"))
        result = result_from_json(report)
        if report["trouble"]:
            raise CannotCheckError("\n".join(report["trouble"]), result.findings)
        return result

    def close(self) -> None:
        self._process.__exit__(None, None, None)

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, *words: str) -> str:
        requests, replies, errors = self._process.stdin, self._process.stdout, self._process.stderr
        assert requests is not None
        assert replies is not None
        assert errors is not None
        unsent = b"".join(word.encode() + b"\0" for word in words)
        with contextlib.suppress(BrokenPipeError):  # its last words say more than that
            while unsent:
                unsent = unsent[requests.write(unsent) :]
        reply = bytearray()
        while not reply.endswith(b"\0"):
            piece = replies.read(1 << 16)
            if not piece:
                trouble = errors.read().decode(errors="replace").strip()
                self.close()
                raise CannotCheckError(trouble or "the hwgate program has ended")
            reply += piece
        return reply[:-1].decode(errors="replace")
