"""The HP-25 at run time."""
