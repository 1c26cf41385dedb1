"""New rows among the groups of a study. docs/new-rows.md is the manual.

`joining` reads them as the old rows were read, and puts them under those. `study` places them, `novelty` says
which fit no group, `gathering` finds the groups that those make, and `shifts` says what grew and shrank.
"""
