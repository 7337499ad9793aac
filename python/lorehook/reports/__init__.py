"""What lorehook writes for people and other tools to read."""
