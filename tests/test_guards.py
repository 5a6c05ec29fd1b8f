"""torch is the judge of the view rule."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import stridebook as sb
from tests.layouts import view_cases


def test_why_not_view_agrees_with_torch():
    cases = list(view_cases(5000))
    assert sum(view is None for _, _, view in cases) > 300
    for x, target, view in cases:
        assert (sb.why_not_view(x, target) is None) == (view is not None), (x.stride(), target)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.sampled_from([0, 1, 6, 12]), st.lists(st.integers(-2, 6), max_size=3))
def test_sizes_are_refused_exactly_when_torch_refuses_them(count, shape):
    x = torch.zeros(count)
    try:
        expected = x.view(shape).shape
    except RuntimeError:
        assert sb.why_not_view(x, shape)
    else:
        assert sb.safe_view(x, shape).shape == expected


def test_safe_view_names_the_layout_and_the_axes():
    with pytest.raises(RuntimeError, match=r"\(3, 2\), strides \(1, 3\) as \(6,\): axes 0 and 1"):
        sb.safe_view(torch.zeros(2, 3).t(), 6)
