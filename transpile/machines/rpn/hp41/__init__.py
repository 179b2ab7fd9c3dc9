"""The HP-41CX: its listings, interpreter and lowering."""
