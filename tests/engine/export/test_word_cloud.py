from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from engine import InputError, word_cloud
from engine.alerts.answers import draw_word_cloud
from engine.export import word_cloud as drawing
from engine.export.word_cloud import Fonts
from engine.summaries.models import Keyword

NO_FONT_HAS = "\U00018b00\U00018b01"  # Khitan


def test_the_cloud_is_the_same_picture_every_time():
    keywords = [Keyword(f"word{rank}", 1 / rank) for rank in range(1, 101)]
    cloud = word_cloud(keywords)
    picture = Image.open(BytesIO(cloud.png))
    assert (picture.format, picture.size, cloud.left_out) == ("PNG", (1600, 900), ())
    assert 0.02 < (np.array(picture.convert("L")) < 200).mean() < 0.5
    assert word_cloud([*keywords, Keyword("one too many", 0.001)]) == cloud


def test_every_word_is_placed_and_none_overlaps():
    face = Fonts(known=()).for_word("a")
    placed = drawing._arrange([(Keyword("harbour road"[: 3 + rank % 9], 1 / rank), face) for rank in range(1, 101)], 1)
    boxes = [np.add(font.getbbox(text), origin * 2) for text, font, origin in placed]
    overlaps = [(a[:2] < b[2:]).all() and (b[:2] < a[2:]).all() for at, a in enumerate(boxes) for b in boxes[:at]]
    assert len(boxes) == 100
    assert not any(overlaps)


def test_a_word_that_no_font_has_is_named_and_not_drawn_as_boxes():
    cloud = word_cloud([Keyword("ferry", 1), Keyword(NO_FONT_HAS, 0.5)])
    assert cloud.left_out == (NO_FONT_HAS,)
    assert cloud.png == word_cloud([Keyword("ferry", 1)]).png


def test_each_word_gets_a_font_with_its_letters():
    assert Fonts(known=()).for_word("паром") is None
    if not drawing._load("DejaVuSans.ttf"):
        pytest.skip("needs DejaVu Sans")
    assert Fonts().for_word("паром").getname()[0] == "DejaVu Sans"


def test_arabic_is_left_out_where_its_letters_cannot_be_joined(monkeypatch):
    monkeypatch.setattr(drawing.features, "check", lambda feature: False)
    assert Fonts().for_word("حريق") is None


@pytest.mark.parametrize(("keywords", "message"), [([], "no keywords"), ([Keyword(NO_FONT_HAS, 1)], "install")])
def test_nothing_to_draw(keywords, message):
    with pytest.raises(InputError, match=message):
        word_cloud(keywords)


def test_a_chat_is_not_told_of_an_option_that_only_the_command_has():
    with pytest.raises(InputError, match="no font") as raised:
        draw_word_cloud([Keyword(NO_FONT_HAS, 1)])
    assert "--font" not in str(raised.value)
