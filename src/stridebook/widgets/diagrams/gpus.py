"""How a GPU orders and divides its work."""

from stridebook.widgets.diagrams.drawing import Diagram

WARP = 32


def two_streams() -> Diagram:
    drawing = Diagram(
        215,
        "Two streams in time. The side stream waits for the zeros, then copies while the main "
        "stream does other work. The main stream waits for the copy before it takes the mean.",
    )
    drawing.text((0, 35), "main", "start")
    drawing.box((75, 35), (56, 34), "zeros", 0)
    drawing.box((167, 35), (110, 34), "other work", 2)
    drawing.line((226, 35), (326, 35), dashed=True)
    drawing.text((276, 20), "idle")
    drawing.box((362, 35), (64, 34), "mean", 0)
    drawing.text((0, 135), "side", "start")
    drawing.box((217, 135), (210, 34), "copy into the batch", 1)
    drawing.arrow((103, 53), (112, 116))
    drawing.text((98, 85), "first wait", "end")
    drawing.arrow((322, 117), (331, 54))
    drawing.text((318, 85), "second wait", "end")
    drawing.arrow((47, 178), (394, 178))
    drawing.text((220, 196), "time")
    return drawing


def threads() -> Diagram:
    drawing = Diagram(
        250,
        "A grid of programs. One program is enlarged into its warps, "
        f"and one warp into its {WARP} threads.",
    )
    drawing.text((4, 12), "a grid of programs", "start")
    for i in range(2):
        for j in range(3):
            chosen = (i, j) == (0, 2)
            drawing.box((28 + 48 * j, 56 + 48 * i), (46, 46), f"{i}, {j}", 1 if chosen else 0)
    drawing.text((396, 12), "a program's warps", "end")
    drawing.line((147, 33), (250, 30), dashed=True)
    drawing.line((147, 79), (250, 138), dashed=True)
    drawing.box((323, 84), (146, 108), hue=1)
    for warp in range(4):
        drawing.box((323, 45 + 26 * warp), (132, 22), f"warp {warp}", 2 if warp == 3 else None)
    drawing.line((257, 134), (8, 185), dashed=True)
    drawing.line((389, 134), (392, 185), dashed=True)
    for thread in range(WARP):
        drawing.box((14 + 12 * thread, 200), (11, 30), hue=2)
    drawing.text((200, 232), f"a warp's {WARP} threads, which load together")
    return drawing
