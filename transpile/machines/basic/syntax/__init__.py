"""From text or stored lines to a syntax tree."""
