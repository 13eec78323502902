"""`python -m playact` runs the program that is in this package."""

import subprocess
import sys

from . import find_program

sys.exit(subprocess.call([find_program(), *sys.argv[1:]]))
