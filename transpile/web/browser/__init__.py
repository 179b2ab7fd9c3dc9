"""What runs in the page's worker."""
