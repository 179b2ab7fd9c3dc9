"""Reading HP-41 listings and files."""
