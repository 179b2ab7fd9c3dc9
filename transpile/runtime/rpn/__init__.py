"""What the keystroke calculators share: instructions, the stepper and the session."""
