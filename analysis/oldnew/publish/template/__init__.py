"""From a chapter’s prose, which is a Jinja template, to MyST Markdown."""
