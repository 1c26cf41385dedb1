"""Panels as HTML, built with htpy, which escapes all text. The pages and the report both show these."""
