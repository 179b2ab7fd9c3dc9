"""What the keystroke calculators' generators share."""
