"""How soon channels get a slot's bulletin, and what serving them costs: python -m tests.bench.channels FILE QUERY N"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.servers.webhook import WebhookServer

SLOT, SPEED, SECONDS = 5, 90, 55


def main(posts, query, channels):
    with WebhookServer() as hook, tempfile.TemporaryDirectory() as folder:
        listed = ", ".join(f"{{url = '{hook.address(number)}', queries = ['{query}']}}" for number in range(channels))
        replay = f"{{kind = 'replay', path = '{Path(posts).absolute()}', speed = {SPEED}}}"
        (config := Path(folder, "config.toml")).write_text(
            f"slot = '{SLOT}s'\nchannels = [{listed}]\nsources = [{replay}]"
        )
        env = os.environ | {"WIREDESK_CONFIG": str(config), "WIREDESK_DB": f"{folder}/desk.db"}
        collect = psutil.Popen([sys.executable, "-m", "tui.cli", "collect"], env=env, stdin=subprocess.DEVNULL)
        try:
            time.sleep(SECONDS)
            family = [collect, *collect.children()]
            cpu, memory = (
                sum(sum(each.cpu_times()[:2]) for each in family),
                sum(each.memory_info().rss for each in family),
            )
        finally:
            collect.terminate()
            collect.wait()
    print(
        f"{channels} channels: {cpu:.1f} s of CPU in {SECONDS} s, {memory / 1e6:.0f} MB, {len(hook.received)} messages"
    )
    if delays := [at % SLOT for _, message, at in hook.received if message["title"].startswith("Headlines")]:
        print(f"After the slot's close: median {statistics.median(delays):.2f} s, slowest {max(delays):.2f} s")
    return hook


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
