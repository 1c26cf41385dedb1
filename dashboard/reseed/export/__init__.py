"""Results as files: tables, figures, and the words that say how they were made."""
