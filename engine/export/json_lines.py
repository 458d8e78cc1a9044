"""One JSON object a line."""

import json
import re
from collections.abc import Iterable, Iterator

# JSON allows these raw, but terminals obey the first range and `str.splitlines` splits at the others.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def json_lines(records: Iterable[object]) -> Iterator[str]:
    for record in records:
        yield _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(record, ensure_ascii=False)) + "\n"
