"""A repository in memory whose files a test can change between the steps of a run."""

import rulescope
from tests.support import absolute


class Editable(rulescope.MemoryReader):
    """Names are as in `support.absolute`. What is `denied` exists, but can be neither read nor listed."""

    def __init__(self, files, links=None, denied=()):
        self.contents = {}
        self.links = {absolute(name): target for name, target in (links or {}).items()}
        self.denied = set(map(absolute, denied))
        self.edit({".git/HEAD": "", **files})

    def edit(self, files):
        self.contents |= {absolute(name): content for name, content in files.items()}
        super().__init__(self.contents, self.links)

    def read(self, path, most):
        return super().read(self.allowed(path), most)

    def names(self, path):
        return super().names(self.allowed(path))

    def allowed(self, path):
        if path in self.denied:
            raise PermissionError(13, "Permission denied")
        return path
