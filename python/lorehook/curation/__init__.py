"""What people do with captured knowledge: add to it, review it, publish it and tidy it."""
