"""The benchmark: paired ratios against peers and baselines, measured in one run."""
