"""Runs the command as `python -m rulescope`."""

import sys

from rulescope.cli import console

sys.exit(console())
