"""What the Sinclair BASICs share."""
