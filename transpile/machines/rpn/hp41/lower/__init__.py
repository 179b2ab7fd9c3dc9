"""How the HP-41's lowering differs from its family's."""
