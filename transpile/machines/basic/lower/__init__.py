"""From BASIC to the IR."""
