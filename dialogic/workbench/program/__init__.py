"""What makes the server a program: one at a time, a way in, a way out, and a log."""
