"""Wiredesk's engine: every decision about posts, stories and summaries.

The names in `__init__.pyi` are those of the manual. Each is imported when first asked for, so that a command does not
wait for the parts that it never uses.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
