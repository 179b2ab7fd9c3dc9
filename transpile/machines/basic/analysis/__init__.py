"""What is known of a BASIC program before it runs."""
