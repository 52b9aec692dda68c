"""Executing a folder of chapters, and rendering it to HTML and PDF."""
