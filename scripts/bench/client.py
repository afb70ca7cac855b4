"""The least of a protocol client, so that little of what is timed is its own."""

import json
import os
import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from scripts.bench.stage import STORE, environment

Message = dict[str, Any]


class Client:
    def __init__(self, *argv: str) -> None:
        self._process = subprocess.Popen(
            argv, cwd=STORE, env=environment(), stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._requests = 0

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.communicate()

    def notify(self, method: str, params: object) -> None:
        self._write({"method": method, "params": params})

    def request(self, method: str, params: object) -> Message:
        self._requests += 1
        self._write({"id": self._requests, "method": method, "params": params})
        return self.until(lambda message: message.get("id") == self._requests and "method" not in message)

    def until(self, wanted: Callable[[Message], bool]) -> Message:
        assert self._process.stdout
        while True:
            length = 0
            while line := self._process.stdout.readline().strip():
                length = int(line.split(b":")[1]) if line.lower().startswith(b"content-length") else length
            if not length:
                raise SystemExit("the server stopped")
            message: Message = json.loads(self._process.stdout.read(length))
            if wanted(message):
                return message

    def megabytes(self, field: str = "VmRSS") -> float:
        found = re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{self._process.pid}/status").read_text())
        return int(found[1]) / 1024 if found else 0

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def _write(self, message: Message) -> None:
        assert self._process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._process.stdin.flush()
