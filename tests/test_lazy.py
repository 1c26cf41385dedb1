import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from reseed._util.lazy import cached_property


@dataclass(frozen=True)
class Slow:
    work: object

    @cached_property
    def answer(self):
        return self.work()


def test_one_instances_work_is_done_once_and_holds_up_no_other():
    started, go, calls = threading.Event(), threading.Event(), []
    slow = Slow(lambda: (calls.append(1), started.set(), go.wait(60))[-1])
    with ThreadPoolExecutor(2) as threads:
        answers = [threads.submit(lambda: slow.answer) for _ in range(2)]
        started.wait()
        assert (quick := Slow(list)).answer == []
        go.set()
    assert ([answer.result() for answer in answers], calls) == ([True, True], [1])
    assert vars(pickle.loads(pickle.dumps(quick)))["answer"] == []
