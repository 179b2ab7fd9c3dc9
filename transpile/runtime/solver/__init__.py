"""The solver of the HP-17B, 19B and 27S at run time."""
