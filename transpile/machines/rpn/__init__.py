"""What the keystroke calculators share."""
