"""How the HP-25's lowering differs from its family's."""
