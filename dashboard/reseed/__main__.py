"""`python -m reseed` is the `reseed` command."""

import sys

from reseed.cli import main

sys.exit(main())
