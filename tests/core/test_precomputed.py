import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from cortexd.core.precomputed import Precomputed
from tests.support.machine import eventually


def waiting_for_a_lock():
    return sum(frame.f_code.co_filename.endswith("locks.py") for frame in sys._current_frames().values())


def test_a_queue_shares_the_first_look_that_begins_after_it_asked(machine):
    looks, first_may_end = [], threading.Event()

    def compute(key, revision, disk):
        disk.dependencies.distrust()
        looks.append(key)
        first_may_end.wait()
        return len(looks)

    kept, revision = Precomputed(compute, lambda *_: None, threading.Event()), machine.engine.call().revision
    with ThreadPoolExecutor(9) as pool:
        first = pool.submit(kept.get, "a", revision)
        eventually(lambda: looks)
        already_waiting = waiting_for_a_lock()
        queue = [pool.submit(kept.get, "a", revision) for _ in range(8)]
        try:
            eventually(lambda: waiting_for_a_lock() >= already_waiting + 8)
        finally:
            first_may_end.set()

    assert (first.result(), [one.result() for one in queue]) == (1, [2] * 8)
    assert kept.get("a", revision) == 3
