"""What synthetic worksheets are made of. The held-out pages share no font and no ink with them."""


def _fonts(names: str) -> list[str]:
    return [f"data/fonts/{name}" for name in names.split()]


training_materials = dict(
    backgrounds=["data/backgrounds"],
    drawings=["data/clipart"],
    # A folder that stands twice is drawn from twice as often.
    fonts=_fonts(
        "fonts-urw-base35 fonts-urw-base35 fonts-liberation2 fonts-liberation2 fonts-lmodern "
        "fonts-crosextra-carlito fonts-dejavu-core fonts-comic-neue fonts-sil-andika fonts-symbola "
        "fonts-noto-cjk fonts-noto-cjk fonts-noto-cjk-extra fonts-arphic-uming fonts-arphic-ukai "
        "fonts-arphic-gkai00mp fonts-arphic-gbsn00lp fonts-arphic-gbsn00lp fonts-wqy-zenhei "
        "texlive-fonts-extra texlive-fonts-extra texlive-fonts-extra calligraphic "
        "fonts-arphic-ukai fonts-arphic-gkai00mp fonts-arphic-ukai fonts-arphic-gkai00mp "
        "../fonts-pages/school"
    ),
    rare_fonts=_fonts(
        "fonts-noto-core fonts-noto-core fonts-noto-core fonts-dejavu-core fonts-lmodern "
        "fonts-symbola texlive-fonts-extra ../fonts-pages/amiri ../fonts-pages/amiri "
        "../fonts-pages/kacst ../fonts-pages/nastaliq"
    ),
    # No Kai face, though pupils imitate it: schoolbooks are printed in it.
    hand_fonts=_fonts(
        "hand hand hand hand hand hand hand hand fonts-dkg-handwriting fonts-breip fonts-bwht "
        "fonts-rufscript fonts-kristi" + 6 * " ../fonts-pages/hand"
    ),
    strokes="data/strokes/all.tdic",
    digits="data/digits/mnist_5k.csv.gz",
    ink=[f"data/handwriting/{name}.jpg" for name in ("page08", "test1", "test2")],
)
held_out_materials = dict(
    backgrounds=["data/icdar2015/all_images"],
    fonts=_fonts(
        "print-held-out print-held-out print-held-out fonts-wqy-microhei fonts-lxgw-wenkai"
    ),
    hand_fonts=_fonts("hand-held-out"),
    ink=["data/handwriting/test3.jpg"],
)
del _fonts
