from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from chtrumor_core.readers import id_map

IDS = [str(number) for number in range(12)]


@given(st.lists(st.tuples(st.sampled_from(IDS), st.integers(0, 2**62)), max_size=40))
def test_it_answers_as_a_dict_would_however_often_it_is_packed(writes):
    packed = id_map.IdMap()
    with patch.object(id_map, "_RECENT", 3):
        for post_id, value in writes:
            packed[post_id] = value
    assert [packed.get(one) for one in IDS] == [dict(writes).get(one) for one in IDS]
    assert bool(packed) == bool(writes)
