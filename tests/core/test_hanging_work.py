import threading

import pytest

from cortexd.core import background_tasks, locks
from cortexd.errors import UnavailableError
from tests.support.machine import eventually


@pytest.fixture
def mount():
    """Whoever waits on it hangs until it is set."""
    yield (event := threading.Event())
    event.set()


def test_a_hanging_key_is_taken_over_once_and_then_refused_for_longer(mount, monkeypatch):
    monkeypatch.setattr(locks, "TAKEOVER_SECONDS", 0.5)
    keys, holders = locks.Locks(), []

    def hang():
        with keys["a"]:
            holders.append(threading.current_thread())
            mount.wait()

    for number in (1, 2):
        threading.Thread(target=hang).start()
        eventually(lambda number=number: len(holders) == number)
    with pytest.raises(UnavailableError, match="may be hanging"), keys["a"]:
        pass

    mount.set()
    for holder in holders:
        holder.join()
    assert keys.held_for("a") == 0


def test_tasks_go_on_past_a_hanging_key_and_catch_up_with_it_once(mount, monkeypatch):
    monkeypatch.setattr(background_tasks, "SLOW_SECONDS", 0.2)
    done, caught_up = [], []
    runner = background_tasks.BackgroundTasks(caught_up.append)

    for _ in range(3):
        runner.run("ab", lambda key: done.append(key) or key == "b" or mount.wait())
    eventually(lambda: done.count("b") == 3)
    mount.set()

    assert (done.count("a"), eventually(lambda: caught_up)) == (1, ["a"])


def test_one_errand_s_fault_is_raised_after_the_others_have_had_their_turn():
    done = []

    with pytest.raises(ZeroDivisionError):
        background_tasks.BackgroundTasks(print).run([0, 1], lambda key: done.append(1 / key))

    assert done == [1]
