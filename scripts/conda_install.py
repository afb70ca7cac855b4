"""Installs a conda-forge package into a folder, on a machine that has nothing but pip: `conda_install.py SPEC DIR`."""

import asyncio
import os
import sys

from rattler import VirtualPackage, install, solve


async def main(spec: str, prefix: str) -> None:
    records = await solve(["conda-forge"], [spec], virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
    # rattler's threads cannot be stopped, and can crash Python if they wake while it is shutting down.
    os._exit(0)
