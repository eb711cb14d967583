"""Training, a module for each method."""
