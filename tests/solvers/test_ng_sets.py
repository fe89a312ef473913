"""The first ng-sets stay small."""

import numpy as np

from emberplan.solvers.routing.ng_sets import NgSets


def test_nobody_is_in_every_set_where_all_are_equally_far_apart():
    sets = NgSets(np.ones((200, 200), np.int64))
    assert np.count_nonzero(sets.bit_of, axis=0).max() < 100
    assert sets.bit_of.diagonal().all()
