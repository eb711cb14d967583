"""What `import dialogic` offers. It asks and shows, and holds no rule."""
