"""From keystrokes to the IR."""
