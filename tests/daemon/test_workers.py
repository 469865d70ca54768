import asyncio
import threading
import time
from functools import partial

import pytest

from cortexd.daemon.workers import Workers
from cortexd.errors import BadInputError


def reply_after(seconds, number):
    time.sleep(seconds)
    if number % 2:
        raise BadInputError(str(number))
    return b"%d" % number


async def test_each_outcome_arrives_whether_or_not_the_loop_is_still_waiting_for_it():
    workers = Workers("/route")

    for number in range(0, 80, 2):
        seconds = number / 10_000
        assert await workers.run(partial(reply_after, seconds, number)) == b"%d" % number
        with pytest.raises(BadInputError, match=f"^{number + 1}$"):
            await workers.run(partial(reply_after, seconds, number + 1))


async def test_a_stuck_job_holds_up_neither_the_loop_nor_the_next_job():
    workers, released = Workers("/route"), threading.Event()
    await workers.run(lambda: b"")
    stuck = asyncio.create_task(workers.run(lambda: b"%d" % released.wait(30)))
    await asyncio.sleep(0)

    assert await workers.run(lambda: b"next") == b"next"
    assert not stuck.done()
    released.set()
    assert await stuck == b"1"
