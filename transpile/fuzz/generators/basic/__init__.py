"""Random BASIC sessions."""
