"""The machines, in three families. `registry` lists them."""
