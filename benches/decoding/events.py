"""Seeded orders for a restaurant, and the plain JSON that each format must make of them."""

import random
import uuid
from datetime import UTC, datetime, timedelta
from typing import Any

Order = dict[str, Any]

STAGES = ["PLACED", "COOKING", "ON_THE_WAY", "HANDED_OVER"]
TOWNS = [
    ("Bristol", "GB", "GBP"),
    ("Denver", "US", "USD"),
    ("Gent", "BE", "EUR"),
    ("Kraków", "PL", "PLN"),
    ("Malmö", "SE", "SEK"),
    ("Perth", "AU", "AUD"),
    ("Porto", "PT", "EUR"),
    ("大阪", "JP", "JPY"),
]
ROADS = ["Mill Lane", "Harbour Road", "Canal Walk", "Östra Gatan", "Market Square"]
REMARKS = ["No onions, please", 'The bell says "Flat B"', "Back door\nMind the dog", "Extra hot 🌶"]
LABELS = {
    "client": ["browser", "phone", "kiosk"],
    "courier": ["bicycle", "scooter", "on-foot"],
    "kitchen": ["north-3", "riverside", "old-town"],
    "experiment": ["new-menu", "control", "free-delivery"],
}


def orders(count: int) -> list[Order]:
    """Each has `placed_at` in milliseconds, and None where an optional field is absent."""
    rng = random.Random(14)
    return [order(rng, number) for number in range(count)]


def order(rng: random.Random, number: int) -> Order:
    town, region, currency = rng.choice(TOWNS)
    cents = [(rng.randint(1, 4), rng.randint(250, 4500)) for _ in range(rng.randint(1, 5))]
    line, postcode = f"{rng.randint(1, 400)} {rng.choice(ROADS)}", str(rng.randint(10000, 99999))
    return {
        "id": str(uuid.UUID(int=rng.getrandbits(128), version=4)),
        "revision": number,
        "placed_at": 1_750_000_000_000 + 250 * number + rng.randrange(250),
        "stage": rng.choice(STAGES),
        "account": rng.randrange(10**9),
        "contact": f"guest-{rng.randrange(10 ** rng.randint(4, 9))}@example.org",
        "drop_off": {"line": line, "town": town, "postcode": postcode, "region": region},
        "dishes": [
            {"code": f"DISH-{rng.randrange(10**5):05}", "portions": portions, "price": price / 100}
            for portions, price in cents
        ],
        "amount": sum(portions * price for portions, price in cents) / 100,
        "currency": currency,
        "prepaid": rng.random() < 0.8,
        "voucher": f"LUNCH{rng.randrange(100)}" if rng.random() < 0.3 else None,
        "remark": rng.choice(REMARKS) if rng.random() < 0.2 else None,
        "tip_cents": rng.randrange(800) if rng.random() < 0.5 else None,
        "labels": {key: rng.choice(LABELS[key]) for key in list(LABELS)[: rng.randint(2, 4)]},
    }


def as_avro(order: Order) -> Order:
    instant = datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=order["placed_at"])
    return order | {"placed_at": instant.isoformat(timespec="milliseconds").replace("+00:00", "Z")}


def as_protobuf(order: Order) -> Order:
    return as_thrift(order) | {"placed_at": as_avro(order)["placed_at"].replace(".000Z", "Z")}


def as_thrift(order: Order) -> Order:
    return {name: value for name, value in order.items() if value is not None}
