"""The HP-41CX at run time."""
