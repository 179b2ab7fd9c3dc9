"""Reading equations."""
