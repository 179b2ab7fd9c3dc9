"""Reading keystroke listings."""
