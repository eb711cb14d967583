"""Staging folders for the Hugging Face Hub, and uploading them."""
