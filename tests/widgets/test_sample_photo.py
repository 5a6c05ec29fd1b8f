"""The photograph of chapters 3 and 12."""

import torch
import torch.nn.functional as F
from matplotlib import cbook, image

from stridebook.widgets import sample_photo


def test_it_is_a_shrunken_part_of_matplotlibs_portrait():
    whole = image.imread(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False))
    face = torch.tensor(whole).permute(2, 0, 1)[:, :400, 96:416] / 255
    photo = sample_photo()
    torch.testing.assert_close(photo, F.avg_pool2d(face, 10), atol=1 / 255, rtol=0)
    assert photo.shape == (3, 40, 32) and photo.is_contiguous()
