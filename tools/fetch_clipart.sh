#!/usr/bin/env bash
# Usage: tools/fetch_clipart.sh [DIR]
# Unpack the Open Clip Art drawings (CC0) that the detector learns to pass over (default DIR:
# data/clipart). It needs Debian 12's apt, installs nothing, and fetches 130 MB.
set -euo pipefail
mkdir -p "${1:-data/clipart}"
cd "${1:-data/clipart}"

apt-get download openclipart-png
dpkg-deb --fsys-tarfile openclipart-png_*.deb | tar --extract --strip-components 5 \
    ./usr/share/openclipart/png/{animals,buildings,decorations,people,plants,tools,special/patterns} \
    ./usr/share/openclipart/png/food/{breads_and_carbs,desserts,fruit,meats_and_eggs,vegetables} \
    ./usr/share/openclipart/png/{recreation/{party,sports,toys},shapes/{arrows,jigsaw},signs_and_symbols/weather}
rm openclipart-png_*.deb
find . \( -type l -o -type f -size +400k \) -delete # repeats, and a few of many million pixels
