"""Tries repairs on a snapshot, and writes those that are proven."""
