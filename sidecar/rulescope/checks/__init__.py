"""Findings and their repairs: one file for each finding or family."""
