"""What to show an agent, and when."""
