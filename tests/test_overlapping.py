from functools import partial
from itertools import count
from threading import Event

import pytest

from tlp_neo.overlapping import overlapping


def test_results_come_in_the_order_of_the_calls_not_of_their_ends():
    second_ran = Event()
    assert list(overlapping([partial(second_ran.wait, 10), second_ran.set], threads=2)) == [True, None]


def test_only_so_many_calls_are_taken_ahead():
    numbers = count()
    results = overlapping((partial(abs, number) for number in numbers), threads=2, waiting=3)
    assert next(results) == 0
    assert next(numbers) == 5


def test_a_failure_ends_the_calls():
    calls = (partial(divmod, 1, number) for number in count(-2))
    with pytest.raises(ZeroDivisionError):
        list(overlapping(calls, threads=2))
