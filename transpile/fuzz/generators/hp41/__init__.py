"""Random HP-41 sessions."""
