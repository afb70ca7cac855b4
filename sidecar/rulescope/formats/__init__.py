"""Text in, values out: headers, glob dialects, imports, Markdown and settings."""
