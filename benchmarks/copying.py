"""Time the search for pairs in a made-up class, and count the pairs that are no copies."""

import random
import time

from stridebook.teaching.copying import pairs_among
from stridebook.teaching.people import Student
from stridebook.teaching.shapes import shape_of
from stridebook.teaching.term import Record

EXERCISES = [f"exercise_{number}" for number in range(8)]
FORMS = range(1, 2000)  # of an answer; the nth is written n ** -1.5 times as often as the first
COPIES, COPIED = 5, 6  # pairs, and the answers that each shares
ANSWER = """def {exercise}(shape):
    out, step_{student} = [], {form}
    for size in reversed(shape):
        out.insert(0, step_{student})
        step_{student} *= size
    return tuple(out)"""


def made_up_class(size, rng):
    """Student 1 copies from 0, 3 from 2, and so on. Everyone has their own names."""
    weights = [form**-1.5 for form in FORMS]
    forms = [rng.choices(FORMS, weights, k=len(EXERCISES)) for _ in range(size)]
    for source in range(0, 2 * COPIES, 2):
        forms[source + 1][:COPIED] = forms[source][:COPIED]
    for number, own in enumerate(forms):
        blank = {"label": "", "assignment": "", "max_score": 0, "marks": {}}
        record = Record(student=Student(str(number)), files=[str(number)], **blank)
        code = [ANSWER.format(exercise=e, student=number, form=f) for e, f in zip(EXERCISES, own)]
        yield record, dict(zip(EXERCISES, code))


if __name__ == "__main__":
    copies = [[f":{source}", f":{source + 1}"] for source in range(0, 2 * COPIES, 2)]
    for size, classes in [(30, 20), (500, 10), (2000, 2)]:
        seconds, found, others = 0.0, 0, 0
        for seed in range(classes):
            work = list(made_up_class(size, random.Random(seed)))
            shape_of.cache_clear()
            started = time.process_time()
            pairs = pairs_among(work, dict.fromkeys(EXERCISES, ""))
            seconds += time.process_time() - started
            hits = sum(pair.first + pair.second in copies for pair in pairs)
            found, others = found + hits, others + len(pairs) - hits
        print(
            f"{size:5} students: {seconds / classes:.2f} s CPU, {found} of {COPIES * classes} "
            f"copies found, {others / classes:.1f} other pairs a class"
        )
