"""What is measured of a group in the full space. Nothing here decides."""
