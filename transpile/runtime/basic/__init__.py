"""The Sinclair BASICs at run time."""
