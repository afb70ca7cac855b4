"""Turns results into the ready-to-draw parts of the panel, whose shapes are in extension/protocol.ts."""
