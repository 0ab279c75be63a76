"""A document becomes text, LaTeX, Markdown, HTML, PDF or Word."""
