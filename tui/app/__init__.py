"""The Textual app. Importing this package does not import Textual; its modules do."""

import os

# Textual draws on a timer, which it reads from here once. At its usual 60 a second, a key waits longer for the
# timer than for its work. An idle screen draws nothing, whatever the rate.
os.environ.setdefault("TEXTUAL_FPS", "120")
