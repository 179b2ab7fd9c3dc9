"""The keystroke calculators at run time."""
