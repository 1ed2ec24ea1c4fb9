"""Making structured references: their file, their rules, and drafts from a model."""
