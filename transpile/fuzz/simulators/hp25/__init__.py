"""An HP-25 that runs its microcode."""
