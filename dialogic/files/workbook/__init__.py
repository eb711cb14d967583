"""The review workbook: one row a span, for an analyst to correct, and the way back."""
