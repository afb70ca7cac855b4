"""Installs a conda-forge package on a machine that has nothing but pip: `conda_install.py SPEC DIR [PLATFORM]`."""

import asyncio
import os
import sys

from rattler import BuildString, GenericVirtualPackage, PackageName, Platform, Version, VirtualPackage, install, solve


async def main(spec: str, prefix: str, other: str = "") -> None:
    platform = Platform(other) if other else Platform.current()
    system = (
        [GenericVirtualPackage(PackageName("__win"), Version("10"), BuildString("0"))] if platform.is_windows else None
    )
    records = await solve(
        ["conda-forge"], [spec], platforms=[platform, "noarch"], virtual_packages=system or VirtualPackage.detect()
    )
    await install(records, prefix, platform=platform, show_progress=False)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
    # rattler's threads cannot be stopped, and can crash Python if they wake while it is shutting down.
    os._exit(0)
