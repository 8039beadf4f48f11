#!/usr/bin/env bash
# Usage: tools/fetch_fonts.sh [DIR]
# Unpack the Debian 12 fonts that the shipped weights were trained on (default DIR: data/fonts).
# Nothing is installed. The download is about 800 MB.
set -euo pipefail
mkdir -p "${1:-data/fonts}"
cd "${1:-data/fonts}"
for package in texlive-fonts-extra fonts-{noto-core,noto-cjk,noto-cjk-extra,urw-base35,dejavu-core,dejavu-extra} \
    fonts-{arphic-ukai,arphic-uming,lxgw-wenkai,wqy-microhei,wqy-zenhei,smiley-sans,kiloji,seto} \
    fonts-{lobster,cabinsketch,dancingscript,kaushanscript,bebas-neue} \
    fonts-{dkg-handwriting,breip,bwht,femkeklaver,sjfonts}; do
    apt-get download "$package"
    dpkg-deb --extract "$package"_*.deb "$package"
    rm "$package"_*.deb
    find "$package" ! -type d ! -iname '*.[ot]t[fc]' -delete
done
