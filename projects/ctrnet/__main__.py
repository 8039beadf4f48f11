"""`python -m ctrnet`, which `torchrun -m ctrnet` needs."""

import sys

from ctrnet.cli import main

sys.exit(main())
