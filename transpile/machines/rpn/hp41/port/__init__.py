"""How the ports of the HP-41 differ from those of its family."""
