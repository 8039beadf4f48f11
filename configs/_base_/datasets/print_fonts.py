"""The plain faces that forms, charts and printed pages are set in."""

print_fonts = [
    f"data/fonts/fonts-{name}"
    for name in ("urw-base35", "lmodern", "dejavu-core", "noto-core", "noto-cjk", "arphic-uming")
]
