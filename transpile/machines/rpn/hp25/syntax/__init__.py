"""Reading HP-25 listings."""
