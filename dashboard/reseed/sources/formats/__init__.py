"""One reader for each format. A reader returns what it found, and `finishing` applies the rules."""
