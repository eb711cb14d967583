"""Any file to records, and back."""
