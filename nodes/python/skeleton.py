"""A replicated log to fill in. As it stands, a node decides alone, which is wrong.

stopsign search --node "python3 skeleton.py"
"""

from stopsign_node import Json, Node, serve


class MyNode(Node):
    def start(self) -> None:
        # You have self.id, self.members, self.peers, self.majority and self.random.
        # After a crash, self.disk holds what you gave to self.save(key, value), and all else is gone.
        self.next_slot = 1

    def tick(self) -> None:
        # 50 ms have passed. Count ticks to time out, and to repeat what may have been lost.
        pass

    def campaign(self) -> None:
        # Try to lead: self.broadcast("prepare", ballot=...) calls on_prepare on every node.
        pass

    def propose(self, value: str) -> None:
        # Another node may have other plans for this slot. Ask a majority first.
        self.broadcast("commit", slot=self.next_slot, value=value)

    def on_commit(self, sender: int, slot: int, value: str) -> None:
        self.decide(slot, value)
        self.next_slot = max(self.next_slot, slot + 1)

    def show(self) -> dict[str, Json]:
        # Calls go to `leader`. Without one, they are proposed wherever they arrive.
        return {"role": "follower", "leader": None, "next slot": self.next_slot}


if __name__ == "__main__":
    serve(MyNode)
