"""An HP-41CX that runs its ROM."""
