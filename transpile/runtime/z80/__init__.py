"""A Z80 that knows no machine. `processor.Z80` is the way in."""
