"""Imports invented chats of 10,000 and 100,000 messages, and compares their time and memory.

python -m benchmarks.chats
"""

import json
import random
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.scale.importing import of_import
from chtrumor_core.paths import SAMPLE
from chtrumor_core.readers import read_posts

SIZES = (10_000, 100_000)
START = datetime(2024, 1, 1, tzinfo=UTC)

Message = tuple[int, datetime, str, str]


def messages(count: int) -> list[Message]:
    chance, texts = random.Random(0), [post.text for post in read_posts(SAMPLE)]
    return [
        (n, START + timedelta(minutes=3 * n), f"+44 7700 900{chance.randrange(200):03}", chance.choice(texts))
        for n in range(1, count + 1)
    ]


def whatsapp(chat: list[Message]) -> str:
    return "".join(f"{time:%d/%m/%Y, %H:%M} - {sender}: {text}\n" for _, time, sender, text in chat)


def telegram(chat: list[Message]) -> str:
    """One message in five is a reply."""
    records = [
        {"id": n, "type": "message", "date_unixtime": f"{time.timestamp():.0f}", "from": sender, "text": text}
        | ({} if n % 5 else {"reply_to_message_id": n - 2})
        | {"text_entities": [{"type": "plain", "text": text}]}
        for n, time, sender, text in chat
    ]
    return json.dumps(
        {"name": "Street", "type": "private_supergroup", "id": 1, "messages": records}, indent=1
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        file, home = Path(name, "chat"), Path(name, "home")
        for write in (whatsapp, telegram):
            costs = []
            for size in SIZES:
                file.write_text(write(messages(size)), encoding="utf-8")
                costs.append(cost := of_import(file, home))
                print(
                    f"{write.__name__}, {size:,}: {cost.cpu_seconds:.1f} CPU s, {cost.megabytes:.0f} MB",
                    flush=True,
                )
            small, large = costs
            print(f"  {large.cpu_seconds / small.cpu_seconds:.1f} times the time")


if __name__ == "__main__":
    main()
