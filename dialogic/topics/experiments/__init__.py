"""The thesis's methods, their baselines, and all training of topic models."""
