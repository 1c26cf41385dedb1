"""A lesson's page, part by part. The live Lessons pages and the static site are both made of these."""
