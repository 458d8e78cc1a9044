"""Print each direct dependency at the lowest version that pyproject.toml allows, as requirements for pip."""

import re
import tomllib
from pathlib import Path

for requirement in tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]["dependencies"]:
    if not (parts := re.fullmatch(r"([^<>=]+)>=([^,;]+)[^;]*(;.*)?", requirement)):
        raise SystemExit(f"'{requirement}' in pyproject.toml does not begin with a lower bound.")
    print(f"{parts[1]}=={parts[2]}{parts[3] or ''}")
