"""Real servers on 127.0.0.1, for the tests in this folder and for trying things by hand.

Tests use the servers that are up, and start and stop the others themselves. Jars, data and logs
are in target/stack, or in the folder that WIRELENS_STACK names.
"""

import argparse
import importlib
import inspect
import pkgutil

import jvm
import services
from service import HOST, Service
from state import HERE

ACTIONS = {
    "install": "fetch every jar, and compile the Java programs",
    "up": "start the servers, and leave them running",
    "restart": "stop and start them, with their data and ports",
    "status": "say which are up, and on which ports",
    "down": "stop them, and delete their data",
}


def catalog() -> dict[str, type[Service]]:
    found: dict[str, type[Service]] = {}
    for module in pkgutil.iter_modules(services.__path__, "services."):
        for _, kind in inspect.getmembers(importlib.import_module(module.name), inspect.isclass):
            if issubclass(kind, Service) and hasattr(kind, "name"):
                found[kind.name] = kind
    return found


def in_order(kinds: list[type[Service]]) -> list[type[Service]]:
    """These and all that they need, each behind its needs."""
    chains = ([*in_order(list(kind.needs)), kind] for kind in kinds)
    return list(dict.fromkeys(kind for chain in chains for kind in chain))


def describe(service: Service) -> str:
    if not service.is_running():
        return f"{service.name}: down"
    ports = sorted(service.folder.glob("*.port"))
    addresses = (f"\n  {port.stem:12}{HOST}:{port.read_text()}" for port in ports)
    return f"{service.name}: up, in {service.folder}{''.join(addresses)}"


def main() -> None:
    known = catalog()
    parser = argparse.ArgumentParser(description=__doc__)
    actions = parser.add_subparsers(dest="action", required=True)
    for action, summary in ACTIONS.items():
        command = actions.add_parser(action, help=summary)
        command.set_defaults(names=[])
        if action != "install":
            command.add_argument("names", nargs="*", help=f"of {', '.join(known)}; default: all")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(known):
        parser.error(f"there is no {', '.join(unknown)}; choose from {', '.join(known)}")
    chosen = [known[name] for name in arguments.names or known]
    last_first = [kind() for kind in reversed(in_order(chosen)) if kind in chosen]

    if arguments.action == "install":
        for pom in sorted((HERE / "poms").glob("*.xml")):
            jvm.java(pom.stem)
        return
    if arguments.action == "down":
        for service in last_first:
            service.remove()
        return
    if arguments.action == "restart":
        for service in last_first:
            service.stop()
    for kind in in_order(chosen):
        if arguments.action != "status":
            kind().start()
        print(describe(kind()))


if __name__ == "__main__":
    main()
