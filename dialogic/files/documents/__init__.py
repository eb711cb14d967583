"""The documents of word processors, and PDFs, as paragraphs and tables."""
