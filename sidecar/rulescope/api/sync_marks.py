"""What a file has to do with sync, without the cost of loading or planning one."""

from rulescope.sync.marked import is_synced, sources_named

__all__ = ["is_synced", "sources_named"]
