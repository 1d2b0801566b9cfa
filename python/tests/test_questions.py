"""The questions of a dataset, and the tables that answer them."""

import doctest
import inspect
import io
import os
import pickle
import signal
import sys
import threading
import types
from itertools import combinations
from pathlib import Path

import brute_force
import keywords
import numpy as np
import pandas as pd
import pytest

import basketry
from basketry import _progress

ROOT = Path(__file__).parents[2]
# Far too many closed itemsets for any search to end.
ENDLESS = [np.random.default_rng(row).choice(120, 70, replace=False) for row in range(1500)]


@pytest.fixture(scope="module")
def deli():
    return basketry.read(ROOT / "examples/orders.csv")


@pytest.mark.parametrize("seed", range(5))
def test_results_are_those_of_brute_force(seed):
    baskets = brute_force.baskets(seed)
    orders = basketry.read(baskets, threads=1 + seed % 2)
    for kind in ["frequent", "closed", "maximal"]:
        found = orders.itemsets(kind=kind, min_support=0.05)
        assert brute_force.as_itemsets(found) == brute_force.itemsets(baskets, 3, kind)
    found = orders.rules(min_count=np.int64(3), min_confidence=np.float64(0.6))
    assert brute_force.as_rules(found) == brute_force.rules(baskets, 3, "0.6")


def test_a_table_of_many_batches_is_whole_and_in_order():
    names = [f"item {number:02}" for number in range(17)]
    expected = [part for size in range(1, 18) for part in combinations(names, size)]
    assert list(basketry.read([names]).itemsets(min_count=1).to_pandas()["items"]) == expected


def test_a_frame_can_be_filtered_grouped_and_saved(deli):
    rules = deli.rules(min_count=50, measures="all")
    frame = rules.to_pandas()
    assert [list(side) for side in frame["antecedent"]] == [rule["antecedent"] for rule in rules]
    assert frame.groupby("consequent").size()[("pasta",)] == (frame["consequent"] == ("pasta",)).sum() > 0
    assert pd.read_parquet(io.BytesIO(frame.to_parquet()))["value"].equals(frame["value"])


def test_a_dict_is_conditions_and_none_is_no_parameter(deli):
    weekend = deli.transactions(where={"time.weekday": ["Sat", "Sun"]}, level=None)
    assert 0 < len(weekend) == len(deli.transactions(where=["time.weekday=Sat", "time.weekday=Sun"])) < 3865


def test_recommendations_follow_their_selection(deli):
    for store in [None, "Quay", None]:
        where = store and {"store": store}
        best = next(iter(deli.recommendations(item="pesto", where=where)))
        rule = deli.evaluate(antecedent="pesto", consequent=best["item"], where=where)
        assert (best["item"], best["because"]["count"]) == ("pasta", rule["count"])
    assert [row["because"] for row in deli.recommendations(item="unheard of", limit=2)] == [None, None]


def test_the_threshold_that_a_refusal_suggests_fits():
    orders = basketry.read(ENDLESS, memory_limit="32MiB")
    with pytest.raises(basketry.Error) as caught:
        orders.itemsets(min_count=200)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.code == "too_many_results"
    assert len(orders.itemsets(min_count=error.extra["suggested_min_count"])) > 0


def test_long_work_shows_a_bar_in_a_notebook_and_stops_at_ctrl_c(monkeypatch):
    class Screen(io.StringIO):
        def write(self, text):
            if "counts" in text and not self.getvalue():
                threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
            return super().write(text)

    orders = basketry.read(ENDLESS)
    monkeypatch.setitem(sys.modules, "ipykernel", types.ModuleType("ipykernel"))
    monkeypatch.setattr(sys, "stderr", Screen())
    monkeypatch.setattr(_progress, "PATIENCE_SECONDS", 0)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        orders.counts(kind="closed", min_count=3)
    signal.signal(signal.SIGINT, before)
    assert "%" in sys.stderr.getvalue() and len(orders.items()) == 120


def test_names_stay_text_when_shown():
    name = "<img src=x onerror=alert(1)>\x1b[2J"
    orders = basketry.read([[name, "tea"]] * 2)
    for shown in [orders, orders.rules(min_count=1), orders.recommendations(item=["tea", name + "?"])]:
        assert "<img" not in shown._repr_html_() and "&lt;img" in shown._repr_html_()
        assert "\x1b" not in repr(shown)


def test_help_and_types_list_every_parameter():
    assert "min_confidence" in inspect.signature(basketry.Dataset.rules).parameters
    assert "min_confidence: The least confidence" in basketry.Dataset.rules.__doc__
    assert keywords.PATH.read_text() == keywords.stub(), "run python/tests/keywords.py"


def test_the_examples_in_the_docs(monkeypatch):
    monkeypatch.chdir(ROOT)
    flags = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS
    pages = [doctest.testfile(f"docs/{page}.md", False, optionflags=flags) for page in ["python", "migrating"]]
    assert all(result.attempted and not result.failed for result in [*pages, doctest.testmod(basketry)])
