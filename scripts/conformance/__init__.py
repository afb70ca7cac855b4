"""Runs real agents offline against a mock model, and compares what they send with what Rulescope predicts."""
