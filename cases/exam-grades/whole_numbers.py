"""Exits with 0 if the input holds only whole numbers."""

import re
import sys

sys.exit(not all(re.fullmatch(r"0|-?[1-9][0-9]*", word) for word in sys.stdin.read().split()))
