"""What is made from the web pages: the PDF, the Word file and the notebooks."""
