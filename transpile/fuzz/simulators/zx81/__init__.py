"""A ZX81 that runs the real ROM, which the user supplies."""
