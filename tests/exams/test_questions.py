"""What makes a good question, for every kind."""

from collections import Counter

import pytest
import torch

from stridebook.course import content
from stridebook.questions import KINDS, Dealer, forms
from stridebook.questions.drafting import value_of
from stridebook.teaching.exams.choosing import Choice, plan


def test_every_chapter_has_kinds():
    counts = Counter(kind.chapter for kind in KINDS.values())
    assert sorted(counts) == list(range(len(content.notebooks("notebooks"))))
    assert min(counts.values()) >= 3 and counts.total() >= 30


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_a_kind_varies_and_cannot_be_guessed(kind):
    dealer = Dealer("a test")
    questions = [dealer.deal([kind])[0] for _ in range(60)]
    assert len({(q.code, q.ask) for q in questions}) == 60
    assert max(Counter(q.written for q in questions).values()) < 0.4 * 60
    assert len({(q.form, q.code.count("\n")) for q in questions}) == 1
    for question in questions:
        if question.form is forms.STRIDES:  # the stride of a size-1 axis is arbitrary
            assert min(value_of(question.code, question.subject).shape) > 1
        if isinstance(question.answer, list):  # one item could be written (3), (3,) or 3
            assert 2 <= len(question.answer) <= 6


def test_a_stored_question_is_recognised():
    for q in Dealer(1).deal(KINDS.values()):
        form, subject = forms.recognise(q.ask, q.expression)
        again = q._replace(form=form, subject=subject)
        assert form is q.form and (again.ask, again.picture) == (q.ask, q.picture)


def test_a_notebooks_settings_and_random_numbers_play_no_part():
    usual = Dealer(1).deal(KINDS.values())
    state = torch.get_rng_state()
    torch.set_default_dtype(torch.float64)
    try:
        with torch.no_grad(), torch.device("meta"):
            assert Dealer(1).deal(KINDS.values()) == usual
    finally:
        torch.set_default_dtype(torch.float32)
    assert torch.equal(torch.get_rng_state(), state)


@pytest.mark.parametrize("seed", range(5))
def test_the_chapters_share_a_paper_evenly(seed):
    kinds = plan(Choice([1, 2, 5]), 12, seed)
    assert [kind.chapter for kind in kinds] == [1] * 4 + [2] * 4 + [5] * 4
    assert len(set(kinds)) == 12
