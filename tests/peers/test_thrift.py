"""Thrift against Apache's compiler and Python library: each reads what the other writes."""

import importlib
import json
import subprocess
import sys
import uuid
from pathlib import Path
from types import SimpleNamespace

import pytest
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.protocol.TCompactProtocol import TCompactProtocol
from thrift.protocol.THeaderProtocol import THeaderProtocol
from thrift.protocol.TMultiplexedProtocol import TMultiplexedProtocol
from thrift.Thrift import TApplicationException, TType
from thrift.transport.THeaderTransport import THeaderClientType, THeaderSubprotocolID
from thrift.transport.TTransport import TFramedTransport, TMemoryBuffer

SHOP = Path(__file__).resolve().parents[2] / "fixtures/thrift/shop.thrift"
PROTOCOLS = {"thrift-binary": TBinaryProtocol, "thrift-compact": TCompactProtocol}
in_both_protocols = pytest.mark.parametrize("protocol", PROTOCOLS)

PLAIN = {
    "id": "東京\n",
    "total": {"amount": -(2**63), "currency": "JPY"},
    "payment": {"token": "AP8="},
    "checks": [True, False] * 8,
    "counts": {"a": -32768, "": 0},
    "weights": [-0.25],
    "gift": False,
    "parts": [{"id": "", "checks": [], "counts": {}, "gift": True}],
}
CALL = {"type": "call", "method": "find", "seqid": 0, "arguments": {"id": "a"}}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """The classes that Apache's compiler generates, and the value that PLAIN stands for."""
    folder = tmp_path_factory.mktemp("generated")
    subprocess.run(["thrift", "-r", "--gen", "py", "-out", folder, SHOP], check=True)
    sys.path.insert(0, str(folder))
    common, types, service = map(
        importlib.import_module, ["common.ttypes", "shop.ttypes", "shop.Shop"]
    )
    sys.path.remove(str(folder))
    order = types.Order(
        **PLAIN
        | {
            "total": common.Money(-(2**63), common.Currency.JPY),
            "payment": types.Payment(token=b"\x00\xff"),
            "weights": {-0.25},
            "parts": [types.Order(**PLAIN["parts"][0])],
        }
    )
    return SimpleNamespace(types=types, service=service, order=order)


def written(write, protocol):
    """The bytes that `write` gives to the protocol, which is a name or wraps a transport."""
    buffer = TMemoryBuffer()
    write(PROTOCOLS.get(protocol, protocol)(buffer))
    return buffer.getvalue()


def reading(payload, protocol):
    return PROTOCOLS[protocol](TMemoryBuffer(payload))


def decoded(wirelens, payload, *flags):
    return json.loads(wirelens("decode", *flags, stdin=payload).stdout)


def encoded(wirelens, value, root, protocol):
    flags = ["-s", SHOP, "-t", root, "-f", protocol]
    return wirelens("encode", *flags, stdin=json.dumps(value)).stdout


@in_both_protocols
def test_a_struct_is_read_in_a_protocol_that_no_flag_names(wirelens, shop, protocol):
    assert decoded(wirelens, written(shop.order.write, protocol), "-s", SHOP) == PLAIN


@in_both_protocols
def test_python_reads_a_struct_that_encode_wrote(wirelens, shop, protocol):
    payload, order = encoded(wirelens, PLAIN, "Order", protocol), shop.types.Order()
    order.read(reading(payload, protocol))
    assert order == shop.order
    assert len(payload) == len(written(shop.order.write, protocol))


@in_both_protocols
def test_structs_back_to_back_and_in_a_top_level_list(wirelens, shop, protocol):
    def write_list(out):
        out.writeListBegin(TType.STRUCT, 2)
        shop.order.write(out)
        shop.order.write(out)

    stream = written(shop.order.write, protocol) * 3
    lines = wirelens("decode", "-s", SHOP, "--read", "concat", stdin=stream).stdout.splitlines()
    assert list(map(json.loads, lines)) == [PLAIN] * 3
    if protocol == "thrift-binary":  # Python's compact protocol starts no list outside a struct.
        assert decoded(wirelens, written(write_list, protocol), "-s", SHOP) == [PLAIN] * 2


@in_both_protocols
def test_without_a_schema_fields_go_by_their_ids(wirelens, shop, protocol):
    order = shop.types.Order(id="A-1", checks=[True, False], counts={"a": -2}, gift=True)
    wanted = {"#1": "A-1", "#4": [True, False], "#5": {"a": -2}, "#8": True}
    assert decoded(wirelens, written(order.write, protocol)) == wanted


@in_both_protocols
def test_a_uuid_is_the_same_bytes_both_ways(wirelens, tmp_path, protocol):
    value = uuid.UUID("00112233-4455-6677-8899-aabbccddeeff")

    def write(out):
        out.writeStructBegin("Key")
        out.writeFieldBegin("id", TType.UUID, 1)
        out.writeUuid(value)
        out.writeFieldEnd()
        out.writeFieldStop()

    (tmp_path / "key.thrift").write_text("struct Key { 1: uuid id }")
    flags, payload = ["-s", "key.thrift", "-f", protocol], written(write, protocol)
    assert decoded(wirelens, payload, *flags) == {"id": str(value)}
    assert wirelens("encode", *flags, stdin=json.dumps({"id": str(value)})).stdout == payload


@pytest.mark.parametrize(
    "stack",
    [
        TBinaryProtocol,
        TCompactProtocol,
        lambda buffer: TBinaryProtocol(buffer, strictWrite=False),
        lambda buffer: TBinaryProtocol(TFramedTransport(buffer)),
        lambda buffer: TCompactProtocol(TFramedTransport(buffer)),
        lambda buffer: THeaderProtocol(buffer, [THeaderClientType.HEADERS]),
        lambda buffer: THeaderProtocol(
            buffer, [THeaderClientType.HEADERS], THeaderSubprotocolID.COMPACT
        ),
    ],
)
def test_a_clients_call_is_read_on_every_transport(wirelens, shop, stack):
    payload = written(lambda out: shop.service.Client(out).send_find("a"), stack)
    assert decoded(wirelens, payload, "-s", SHOP) == CALL
    assert decoded(wirelens, payload) == CALL | {"arguments": {"#1": "a"}}


@in_both_protocols
def test_a_multiplexed_call_finds_its_service(wirelens, shop, protocol):
    def call(out):
        shop.service.Client(TMultiplexedProtocol(out, "Shop")).send_find("a")

    assert decoded(wirelens, written(call, protocol), "-s", SHOP) == CALL | {"method": "Shop:find"}


@in_both_protocols
def test_a_server_answers_a_call_that_encode_wrote(wirelens, shop, protocol):
    def find(wanted):
        if wanted != "a":
            raise shop.types.NotFound(wanted)
        return shop.order

    server = shop.service.Processor(SimpleNamespace(find=find))
    for wanted, result in [("a", {"success": PLAIN}), ("b", {"missing": {"id": "b"}})]:
        call = CALL | {"seqid": 300, "arguments": {"id": wanted}}
        request = reading(encoded(wirelens, call, "Shop", protocol), protocol)
        reply = written(lambda out, request=request: server.process(request, out), protocol)
        wanted = {"type": "reply", "method": "find", "seqid": 300, "result": result}
        assert decoded(wirelens, reply, "-s", SHOP) == wanted


@in_both_protocols
def test_a_client_raises_an_exception_that_encode_wrote(wirelens, shop, protocol):
    exception = {"message": "no", "type": "INTERNAL_ERROR"}
    message = {"type": "exception", "method": "find", "seqid": 0, "exception": exception}
    client = shop.service.Client(reading(encoded(wirelens, message, "Shop", protocol), protocol))
    with pytest.raises(TApplicationException, match="no") as raised:
        client.recv_find()
    assert raised.value.type == TApplicationException.INTERNAL_ERROR
