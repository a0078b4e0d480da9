"""Thrift structs, back to back, to JSON Lines with Apache's accelerated Python library.

usage: thrift_peer.py thrift-binary|thrift-compact FILE, in the folder of the generated classes
"""

import importlib
import json
import sys
from pathlib import Path

from thrift.protocol.TBinaryProtocol import TBinaryProtocolAccelerated
from thrift.protocol.TCompactProtocol import TCompactProtocolAccelerated
from thrift.transport.TTransport import TMemoryBuffer

PROTOCOLS = {
    "thrift-binary": TBinaryProtocolAccelerated,
    "thrift-compact": TCompactProtocolAccelerated,
}


def main(name: str, path: str) -> None:
    sys.path.append(".")
    order_type = importlib.import_module("kitchen.ttypes").Order
    data = Path(path).read_bytes()
    transport = TMemoryBuffer(data)
    protocol = PROTOCOLS[name](transport, fallback=False)
    encode = json.JSONEncoder(default=vars, separators=(",", ":"), check_circular=False).encode
    with open(sys.stdout.fileno(), "w", buffering=128 << 10) as out:
        while transport.cstringio_buf.tell() < len(data):
            order = order_type()
            order.read(protocol)
            out.write(encode(order) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
