"""The ways for long typed sentences and large corpora against brute force, forced on small ones."""

import pytest
from hypothesis import given

from gramarye.encodings.typed import forest
from gramarye.solver.typed import auto_engine, z3_engine
from tests.oracles.checks import scaled
from tests.oracles.typed_cases import learn
from tests.solver.typed.test_brute_force import check_space, small_cases

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")


@pytest.mark.parametrize("engine", ["auto", "z3", "csp"])
@scaled(40)
@given(small_cases)
def test_the_ways_for_long_sentences_and_large_corpora(engine, oracle):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(forest, "_INLINED", 1)
        patch.setattr(z3_engine, "BATCH", 0)
        patch.setattr(auto_engine, "BATCH", 0)
        check_space(learn(oracle, engine=engine), oracle)
