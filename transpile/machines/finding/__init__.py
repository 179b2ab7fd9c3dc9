"""What the machines use to find their listings among prose."""
