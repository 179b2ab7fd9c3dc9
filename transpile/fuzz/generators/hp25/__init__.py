"""Random HP-25 sessions."""
