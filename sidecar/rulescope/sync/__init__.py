"""Gives every agent in use every rule, once and at the right time. `plan` is where to start reading."""
