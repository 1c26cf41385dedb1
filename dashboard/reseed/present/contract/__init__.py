"""All that passes between Python and the browser's scripts, declared once.

`keys.py` has the keys of the view and of the tab, and `effects.py` what Python can make a page do. The
scripts' constants and types come from those two: after a change, run `python -m reseed.present.contract`.
"""
