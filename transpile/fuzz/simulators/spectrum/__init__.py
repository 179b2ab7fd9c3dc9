"""A Spectrum that runs its ROM."""
