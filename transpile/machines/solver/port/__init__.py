"""From an equation to its port."""
