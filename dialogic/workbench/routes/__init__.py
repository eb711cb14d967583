"""What the page can ask for, a module for each screen. No rule lives here."""
