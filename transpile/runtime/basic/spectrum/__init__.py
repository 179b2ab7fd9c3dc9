"""The ZX Spectrum 48K at run time."""
