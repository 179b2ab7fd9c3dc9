"""The ZX Spectrum 48K: its listings, interpreter and lowering."""
