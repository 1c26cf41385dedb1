"""Results in words, colours and panels, as the page, the report and the figures share them."""
