"""From a BASIC listing to its port."""
