"""Speaks Stopsign's node protocol, so that a node is only its handlers.

Copy this file beside yours, subclass `Node`, and end with `serve(YourNode)`.
It needs Python 3.9 or later, and nothing else.
"""

from __future__ import annotations

import json
import os
import random
import sys
import sysconfig
import traceback
from functools import cached_property
from typing import Any

Json = Any

_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


class Node:
    """One life of one node. After a crash there is a new one, with nothing but `disk`.

    An envelope of type "accept" calls `on_accept(self, sender, **fields)`. Fields and saved values
    travel as JSON, so a tuple comes back as a list, and a dict's keys as strings.
    What you `print` is the node's log.
    """

    #: Set this if envelopes between two nodes may be lost, but must not be copied or overtaken.
    ordered_links = False

    def __init__(self, start: dict[str, Json]) -> None:
        self.id: int = start["node"]
        #: Every node's id, this one's included.
        self.members: list[int] = start["members"]
        self.peers = [member for member in self.members if member != self.id]
        self.majority = len(self.members) // 2 + 1
        #: All that this node has saved. Change it only through `save`.
        self.disk: dict[str, Json] = start["disk"]
        self._seed: int = start["seed"]
        self._answer: dict[str, Json] = {}
        self._shown = "{}"

    def start(self) -> None:
        """Called first, and again after each crash. Set up your state here, from `disk`."""

    def tick(self) -> None:
        """50 ms have passed."""

    def campaign(self) -> None:
        """The user wants this node to try to lead now."""

    def propose(self, value: str) -> None:
        """Get `value` into the log, or `refuse`."""

    def show(self) -> dict[str, Json]:
        """What to draw: `role`, `leader`, `ballot`, `votes`, and anything else for the inspector."""
        return {}

    @cached_property
    def random(self) -> random.Random:
        """The only randomness that a node may use, because it is the same on replay."""
        return random.Random(self._seed)

    def save(self, key: str, value: Json) -> None:
        """Set `key` on the disk, or remove it with None. It lasts before anything is sent."""
        self._answer.setdefault("save", {})[key] = value
        if value is None:
            self.disk.pop(key, None)
        else:
            self.disk[key] = value

    def send(self, to: int, type: str, /, **fields: Json) -> None:
        """Send an envelope. Fields named `slot` and `value` label it in the pictures."""
        fields["type"] = type
        self._answer.setdefault("send", []).append({"to": to, "body": fields})

    def broadcast(self, type: str, /, **fields: Json) -> None:
        """Send to every member. This node's own copy arrives at once, and is never lost."""
        fields["type"] = type
        self._answer.setdefault("send", []).extend([{"to": to, "body": fields} for to in self.members])

    def decide(self, slot: int, value: str | None) -> None:
        """Report that `slot`, counted from 1, holds `value` for ever. None is a no-op."""
        self._answer.setdefault("decided", []).append({"slot": slot, "value": value})

    def refuse(self, reason: str) -> None:
        """Turn down a `propose` or a `campaign`; or in `start`, these members."""
        self._answer["refused"] = reason


class _Instances:
    """The nodes that one process holds."""

    def __init__(self, node_class: type[Node]) -> None:
        self.node_class = node_class
        self.nodes: dict[int, Node] = {}

    def answer(self, request: dict[str, Json]) -> str:
        try:
            node = self.handle(request)
            return "{}" if node is None else _take_answer(node, request["type"])
        except Exception as error:
            traceback.print_exc()
            return _encode({"error": _describe(error)})

    def handle(self, request: dict[str, Json]) -> Node | None:
        kind = request["type"]
        if kind == "message":
            node = self.nodes[request["instance"]]
            body = request["body"]
            getattr(node, "on_" + body.pop("type"))(request["from"], **body)
        elif kind == "tick":
            node = self.nodes[request["instance"]]
            node.tick()
        elif kind == "propose":
            node = self.nodes[request["instance"]]
            node.propose(request["value"])
        elif kind == "campaign":
            node = self.nodes[request["instance"]]
            node.campaign()
        elif kind == "start":
            node = self.nodes[request["instance"]] = self.node_class(request)
            if node.ordered_links:
                node._answer["links"] = "ordered"
            node.start()
        else:
            if kind == "stop":
                self.nodes.pop(request["instance"], None)
            return None
        return node


def _take_answer(node: Node, kind: str) -> str:
    # A node that refuses to start may have no state to show.
    has_started = kind != "start" or "refused" not in node._answer
    # Compared as text, since `show` may hand out a list that the node changes in place.
    shown = _encode(node.show()) if has_started else node._shown
    answer = _encode(node._answer) if node._answer else "{}"
    node._answer = {}
    if shown == node._shown:
        return answer
    node._shown = shown
    return f'{{"show":{shown}{"}" if answer == "{}" else "," + answer[1:]}'


def _describe(error: Exception) -> str:
    """The error, after the innermost place in the author's own code."""
    text = f"{type(error).__name__}: {error}".removesuffix(": ")
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith((__file__, sysconfig.get_path("stdlib"), "<")):
            return f"{os.path.basename(frame.filename)}:{frame.lineno}: {text}"
    return text


def serve(node_class: type[Node]) -> None:
    """Answer requests until standard input ends."""
    wire = sys.stdout.buffer
    sys.stdout = sys.stderr
    answer = _Instances(node_class).answer
    unfinished = b""
    # The search sends many requests at once, and one write for all their answers is much cheaper.
    while chunk := os.read(sys.stdin.fileno(), 1 << 16):
        *lines, unfinished = (unfinished + chunk).split(b"\n")
        for request in json.loads(b"[%b]" % b",".join([line for line in lines if line.strip()])):
            wire.write(f"{answer(request)}\n".encode())
        sys.stderr.flush()
        wire.flush()
