"""From an equation to the IR."""
