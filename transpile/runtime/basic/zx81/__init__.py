"""The ZX81 with 16K of memory."""
