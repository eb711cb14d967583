"""A report as a page, a Word document, a workbook or JSON."""
