"""The HP-25: its listings, interpreter and lowering."""
