"""From Markdown, plain text and pictures to PDF, with pandoc and Typst."""
