"""Random solver sessions."""
