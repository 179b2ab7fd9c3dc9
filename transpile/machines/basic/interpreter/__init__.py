"""BASIC's reference interpreter."""
