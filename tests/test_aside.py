"""Work that is done on another processor gives what it would have given here."""

import subprocess
import sys

import pytest

PROGRAM = """
import os
from rulescope.core.aside import aside

here = os.getpid()

def work():
    {work}

try:
    print(aside(work)())
except ValueError as error:
    print("raised", error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the process is copied on Linux only")
@pytest.mark.parametrize(
    ("work", "printed"),
    [
        ("return os.getpid() != here, 'x' * 100_000", f"(True, '{'x' * 100_000}')"),
        ("raise ValueError('as usual')", "raised as usual"),
        ("return 'done here' if os.getpid() == here else os.kill(os.getpid(), 9)", "done here"),
        ("return 'done here' if os.getpid() == here else lambda: 'no pickle holds this'", "done here"),
    ],
    ids=["more than a pipe holds", "error", "killed", "no pickle"],
)
def test_a_copy_does_the_work_unless_it_fails(work, printed):
    # In a process of its own, since the test runner has threads.
    done = subprocess.run([sys.executable, "-c", PROGRAM.format(work=work)], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == (printed + "\n", "")
